using System.Net;
using Microsoft.AspNetCore.Connections;
using Microsoft.AspNetCore.Http;

namespace SciTS.Web.Access;

/// <summary>
/// Bounds the connections by closing an old one, never by refusing a new one, so that no number of idle or slow clients can
/// shut a monitor out. Those that have not passed the <see cref="AccessGuard"/> displace only each other.
/// </summary>
internal sealed class ConnectionLimiter(TimeProvider clock)
{
    public const int MostOfEachKind = 200;

    /// <summary>An answer may still be on its way out for a moment after its request has ended.</summary>
    private static readonly TimeSpan ShortestIdleTime = TimeSpan.FromSeconds(1);

    private readonly object gate = new();
    private readonly List<Client> strangers = [];
    private readonly List<Client> admitted = [];

    public async Task ServeAsync(ConnectionContext connection, ConnectionDelegate next)
    {
        var client = new Client(connection) { LastActive = clock.GetTimestamp() };
        connection.Features.Set(client);
        Join(strangers, client);
        try
        {
            await next(connection);
        }
        finally
        {
            lock (gate)
            {
                strangers.Remove(client);
                admitted.Remove(client);
            }
        }
    }

    /// <summary>For a request that has passed the guard.</summary>
    public async Task AdmitAsync(HttpContext context, RequestDelegate next)
    {
        Client client = context.Features.Get<Client>()!;
        (client.IsBusy, client.LastActive) = (true, clock.GetTimestamp());
        bool wasStranger;
        lock (gate)
        {
            wasStranger = strangers.Remove(client);
        }

        if (wasStranger)
        {
            Join(admitted, client);
        }

        try
        {
            await next(context);
        }
        finally
        {
            (client.IsBusy, client.LastActive) = (false, clock.GetTimestamp());
        }
    }

    private void Join(List<Client> kind, Client client)
    {
        Client? displaced = null;
        lock (gate)
        {
            if (kind.Count >= MostOfEachKind)
            {
                displaced = LeastMissed(kind);
                kind.Remove(displaced);
            }

            kind.Add(client);
        }

        displaced?.Connection.Abort();
    }

    /// <summary>Of the host with the most connections, the one that has idled longest, or else the slowest.</summary>
    private Client LeastMissed(List<Client> kind) => kind
        .GroupBy(client => (client.Connection.RemoteEndPoint as IPEndPoint)?.Address)
        .MaxBy(host => host.Count())!
        .MinBy(client => (client.IsBusy || clock.GetElapsedTime(client.LastActive) < ShortestIdleTime, client.LastActive))!;

    private sealed class Client(ConnectionContext connection)
    {
        public ConnectionContext Connection => connection;

        public bool IsBusy { get; set; }

        /// <summary>When it connected, or when its last admitted request began or ended.</summary>
        public long LastActive { get; set; }
    }
}
