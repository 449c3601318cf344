using Microsoft.Extensions.Logging;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Delivery;

/// <summary>Makes deliveries to one database. When one is refused, it halves their size until it has the row at fault.</summary>
internal sealed class RowSender(DatabaseConfig config, SpoolFile spool, ILogger log) : IDisposable
{
    private const int MostRows = 250_000;
    private const int MostPatience = 32;

    private readonly SpoolReader reader = new(spool, config.Name);
    private readonly RefusedRows refused = new(spool.Folder, config.Name);
    private readonly int[] sizes = [MostRows, MostRows];
    private int patience = 1;

    /// <returns>Whether more rows of the stream are waiting.</returns>
    public async Task<bool> SendAsync(IMonitoringWriter writer, StreamKind stream, CancellationToken abort)
    {
        int size = sizes[(int)stream];
        if (reader.Next(stream, size) is not DeliveryKey key)
        {
            return false;
        }

        int count = reader.Rows.CountOf(stream);
        try
        {
            if (count > 0)
            {
                await WriteAsync(writer, stream, key, abort);
            }

            reader.Settle(stream, RowOutcome.Stored);
            sizes[(int)stream] = Math.Min(MostRows, 2 * size);
            return reader.HasMore;
        }
        catch (DatabaseException error) when (error.Fault == DatabaseFault.Refused)
        {
            sizes[(int)stream] = Math.Max(1, count / 2);
            if (count > 1)
            {
                reader.Withdraw(stream, key);
                return true;
            }

            refused.Append(reader.Rows, error.Message);
            reader.Settle(stream, RowOutcome.Refused);
            log.LogError("A row was refused, and is set aside in {Path}. {Cause}", refused.Path, error.Message);
            return reader.HasMore;
        }
    }

    public void Dispose() => reader.Dispose();

    /// <summary>A delivery cannot shrink once it was sent, so a database that is merely slow gets longer each time.</summary>
    private async Task WriteAsync(IMonitoringWriter writer, StreamKind stream, DeliveryKey key, CancellationToken abort)
    {
        try
        {
            Deadline deadline = config.Deadline with { Limit = config.Deadline.Limit * patience };
            await deadline.RunAsync(Write, abort);
            patience = 1;
        }
        catch (DatabaseException error) when (Deadline.WasMissed(error))
        {
            patience = Math.Min(MostPatience, 2 * patience);
            throw;
        }

        Task Write(CancellationToken token) => stream == StreamKind.Samples
            ? writer.WriteAsync(key, reader.Rows.Samples, token)
            : writer.WriteAsync(key, reader.Rows.Events, token);
    }
}
