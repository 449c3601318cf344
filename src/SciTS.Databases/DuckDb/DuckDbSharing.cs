using System.Collections.Concurrent;
using System.Data.Common;
using System.Net.Sockets;

namespace SciTS.Databases.DuckDb;

/// <summary>
/// DuckDB lets only one process have a file that is being written. While this lives, that process runs the statements of
/// other commands for them. They find it by the socket beside the file.
/// </summary>
public sealed class DuckDbSharing : IAsyncDisposable
{
    private const int MostClients = 32;

    private static readonly TimeSpan WatchInterval = TimeSpan.FromMilliseconds(100);

    private readonly DuckDbFile file;
    private readonly SharingSocket place;
    private readonly Socket listener;
    private readonly CancellationTokenSource stop = new();
    private readonly ConcurrentDictionary<Task, bool> clients = new();
    private readonly Task accepting;

    private DuckDbSharing(DuckDbFile file)
    {
        this.file = file;
        place = new SharingSocket(file);
        listener = place.Listen();
        accepting = AcceptAsync();
    }

    /// <summary>Null for a database of another kind, and after a problem.</summary>
    /// <param name="onProblem">Learns why the file cannot be shared. It can be used all the same.</param>
    public static DuckDbSharing? Start(IDatabase database, Action<string> onProblem)
    {
        if (database.Kind != DuckDbDatabase.InFile)
        {
            return null;
        }

        var file = new DuckDbFile(database.Address[(database.Kind.Name.Length + 1)..], IsTemporary: false);
        DuckDbConnection.KeepToThisProcess(file);
        try
        {
            return new DuckDbSharing(file);
        }
        catch (Exception error) when (error is IOException or SocketException or UnauthorizedAccessException or DatabaseException)
        {
            onProblem($"Other commands cannot use {file.Path} while this gateway runs. {error.Message}");
            return null;
        }
    }

    public async ValueTask DisposeAsync()
    {
        await stop.CancelAsync();
        await accepting;
        listener.Dispose();
        if (File.Exists(place.Path))
        {
            File.Delete(place.Path);
        }

        await Task.WhenAll(clients.Keys);
        stop.Dispose();
    }

    private static void SendRow(SharingWire wire, DbDataReader row)
    {
        object[] cells = new object[row.FieldCount];
        row.GetValues(cells);
        wire.Write(SharingMessage.Row);
        wire.WriteCells(cells);
    }

    /// <summary>Reads the next request, and returns the call that it asks for.</summary>
    private static Func<DuckDbConnection, CancellationToken, Task> Receive(SharingWire wire, SampleBatch batch)
    {
        SharingMessage request = wire.ReadMessage();
        if (request == SharingMessage.Append)
        {
            wire.ReadPacked(batch, wire.Reader.ReadInt32());
            return (connection, cancel) => connection.AppendAsync(SampleTable.Monitoring, batch, cancel);
        }

        string sql = wire.Reader.ReadString();
        if (request == SharingMessage.Execute)
        {
            return (connection, cancel) => connection.ExecuteAsync(sql, cancel);
        }

        object[] parameters = wire.ReadCells();
        return (connection, cancel) => connection.ReadAsync(sql, parameters, row => SendRow(wire, row), cancel);
    }

    /// <summary>Waits for a call and reports its end. It gives up if the client goes first.</summary>
    private static void Report(Task call, SharingWire wire)
    {
        while (Task.WaitAny([call], WatchInterval) < 0)
        {
            if (wire.IsReadable)
            {
                throw new EndOfStreamException();
            }
        }

        try
        {
            call.GetAwaiter().GetResult();
            wire.Write(SharingMessage.Done);
        }
        catch (DatabaseException error)
        {
            wire.Write(SharingMessage.Failed);
            wire.Writer.Write((byte)error.Fault);
            wire.Writer.Write(error.Message);
        }

        wire.Writer.Flush();
    }

    private async Task AcceptAsync()
    {
        while (!stop.IsCancellationRequested)
        {
            try
            {
                Socket client = await listener.AcceptAsync(stop.Token);
                Task serving = Task.Factory.StartNew(
                    () => Serve(client), CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
                clients[serving] = true;
                _ = serving.ContinueWith(ended => clients.TryRemove(ended, out _), TaskScheduler.Default);
            }
            catch (Exception error) when (error is OperationCanceledException or SocketException)
            {
                // Out of descriptors, perhaps, and trying again at once would not help.
                await TimeProvider.System.PauseAsync(WatchInterval, stop.Token);
            }
        }
    }

    private void Serve(Socket client)
    {
        using var gone = CancellationTokenSource.CreateLinkedTokenSource(stop.Token);
        using var batch = new SampleBatch(1);
        DuckDbConnection? connection = null;
        try
        {
            using var wire = new SharingWire(client);
            using CancellationTokenRegistration hangUp = stop.Token.Register(wire.Dispose);
            bool isUnderstood = wire.Greet();
            while (isUnderstood)
            {
                Report(RunAsync(Receive(wire, batch)), wire);
            }
        }
        catch (Exception)
        {
            // However a client ends, the gateway goes on. Closing the connection rolls back what it left unfinished.
        }
        finally
        {
            gone.Cancel();
            connection?.DisposeAsync().AsTask().GetAwaiter().GetResult();
        }

        async Task RunAsync(Func<DuckDbConnection, CancellationToken, Task> call)
        {
            if (connection is null && clients.Count > MostClients)
            {
                throw new DatabaseException(
                    DatabaseFault.Unavailable, $"{MostClients} connections share {file.Path} already; try again later.");
            }

            connection ??= await DuckDbConnection.OpenAloneAsync(file, gone.Token);
            await call(connection, gone.Token);
        }
    }
}
