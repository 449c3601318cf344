using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace SciTS.Reports.Tests;

/// <summary>A Glances 4 on loopback, for the answers that a real one does not give on demand.</summary>
internal sealed class GlancesStandIn : IDisposable
{
    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private int attempts;

    public GlancesStandIn()
    {
        listener.Start();
        _ = Task.Run(ServeAsync);
    }

    public Uri Url => new($"http://{listener.LocalEndpoint}");

    /// <summary>JSON by plugin. Any other plugin is not found.</summary>
    public ConcurrentDictionary<string, string> Answers { get; } =
        new() { ["status"] = "{}", ["mem"] = """{"total": 100, "used": 25}""" };

    /// <summary>Replaces every answer's status.</summary>
    public HttpStatusCode? Status { get; set; }

    public ConcurrentQueue<string> Headers { get; } = new();

    /// <summary>How often a client has begun a sample, or probed for the API.</summary>
    public int Attempts => attempts;

    public void Dispose() => listener.Dispose();

    private async Task ServeAsync()
    {
        while (true)
        {
            using TcpClient client = await listener.AcceptTcpClientAsync();
            await AnswerAsync(client.GetStream()).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private async Task AnswerAsync(Stream stream)
    {
        using var request = new StreamReader(stream);
        string plugin = (await request.ReadLineAsync())!.Split(' ')[1].Replace("/api/4/", "", StringComparison.Ordinal);
        while (await request.ReadLineAsync() is { Length: > 0 } header)
        {
            Headers.Enqueue(header);
        }

        HttpStatusCode status = Answers.TryGetValue(plugin, out string? json) ? HttpStatusCode.OK : HttpStatusCode.NotFound;
        await stream.WriteAsync(
            Encoding.UTF8.GetBytes($"HTTP/1.1 {(int)(Status ?? status)} X\r\nConnection: close\r\n\r\n{json}"));
        Interlocked.Add(ref attempts, plugin is "cpu" or "status" ? 1 : 0);
    }
}
