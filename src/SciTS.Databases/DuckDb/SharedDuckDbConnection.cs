using System.Data.Common;
using System.Net.Sockets;
using DuckDB.NET.Data;

namespace SciTS.Databases.DuckDb;

/// <summary>
/// A connection to a file that a gateway has open. The gateway runs its statements, on a connection that it keeps for this
/// one alone, so transactions work as usual and no command can tell the difference.
/// </summary>
internal sealed class SharedDuckDbConnection : DuckDbConnection
{
    private readonly DuckDbFile file;
    private readonly SharingWire wire;
    private bool hasGreeted;

    /// <summary>The driver of this process is never opened.</summary>
    public SharedDuckDbConnection(DuckDbFile file, Socket socket)
        : base(file, new DuckDBConnection()) => (this.file, wire) = (file, new SharingWire(socket));

    public override Task ExecuteAsync(string sql, CancellationToken cancel) =>
        AskAsync(SharingMessage.Execute, () => wire.Writer.Write(sql), onRow: null, cancel);

    public override Task ReadAsync(string sql, object[] parameters, Action<DbDataReader> onRow, CancellationToken cancel)
    {
        return AskAsync(SharingMessage.Read, Send, onRow, cancel);

        void Send()
        {
            wire.Writer.Write(sql);
            wire.WriteCells(parameters);
        }
    }

    public override Task AppendAsync(SampleTable table, SampleBatch batch, CancellationToken cancel)
    {
        // A cancelled call may outlive the batch.
        (int count, byte[] packed) = (batch.Count, SharingWire.Pack(batch));
        return table == SampleTable.Monitoring
            ? AskAsync(SharingMessage.Append, Send, onRow: null, cancel)
            : throw new NotSupportedException("A gateway shares only the monitoring tables.");

        void Send()
        {
            wire.Writer.Write(count);
            wire.Writer.Write(packed);
        }
    }

    protected override Task CloseAsync()
    {
        wire.Dispose();
        return base.CloseAsync();
    }

    protected override DatabaseException Explain(Exception error) => error switch
    {
        DatabaseException reported => reported,
        IOException or SocketException or ObjectDisposedException => new DatabaseException(
            DatabaseFault.Unavailable, $"The gateway that shared {file.Path} has stopped; run the command again.", error),
        _ => base.Explain(error),
    };

    private Task AskAsync(SharingMessage request, Action send, Action<DbDataReader>? onRow, CancellationToken cancel) => RunAsync(
        stop =>
        {
            using CancellationTokenRegistration hangUp = stop.Register(wire.Dispose);
            return Exchange(request, send, onRow) is DatabaseException failure ? Task.FromException(failure) : Task.CompletedTask;
        },
        cancel);

    /// <returns>The failure that the gateway reported, if any.</returns>
    private DatabaseException? Exchange(SharingMessage request, Action send, Action<DbDataReader>? onRow)
    {
        try
        {
            if (!hasGreeted && !wire.Greet())
            {
                throw new DatabaseException(
                    DatabaseFault.Setup, $"The gateway that has {file.Path} open is another version of SciTS; restart it.");
            }

            hasGreeted = true;
            wire.Write(request);
            send();
            wire.Writer.Flush();
            SharingMessage answer = wire.ReadMessage();
            while (answer == SharingMessage.Row)
            {
                onRow!(new SharedRow(wire.ReadCells()));
                answer = wire.ReadMessage();
            }

            return answer == SharingMessage.Done
                ? null
                : new DatabaseException((DatabaseFault)wire.Reader.ReadByte(), wire.Reader.ReadString());
        }
        catch
        {
            // The rest of this answer would be taken for the next one.
            wire.Dispose();
            throw;
        }
    }
}
