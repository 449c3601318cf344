using DuckDB.NET.Native;
using static DuckDB.NET.Native.NativeMethods.Appender;
using static DuckDB.NET.Native.NativeMethods.DataChunks;

namespace SciTS.Databases.DuckDb;

/// <summary>A batch in DuckDB's own column vectors. They have the batch's layout, so encoding is a copy.</summary>
internal sealed class DataChunks : IDisposable
{
    private readonly List<DuckDBDataChunk> chunks = [];
    private int filled;

    /// <summary>The chunks are reused, so every batch must have the same dimensions.</summary>
    public void Fill(SampleBatch batch)
    {
        int capacity = (int)NativeMethods.Helpers.DuckDBVectorSize();
        filled = 0;
        for (int start = 0; start < batch.Count; start += capacity)
        {
            int rows = Math.Min(capacity, batch.Count - start);
            DuckDBDataChunk chunk = NextChunk(batch.Dimensions);
            Copy(batch.Times.Slice(start, rows), chunk, column: 0);
            Copy(batch.Sensors.Slice(start, rows), chunk, column: 1);
            for (int dimension = 0; dimension < batch.Dimensions; dimension++)
            {
                Copy(batch.ValuesOf(dimension).Slice(start, rows), chunk, column: 2 + dimension);
            }

            DuckDBDataChunkSetSize(chunk, (ulong)rows);
        }
    }

    /// <summary>Each call has its own appender, since one is bound to a table that may be dropped.</summary>
    public void AppendTo(DuckDBNativeConnection connection, string table, CancellationToken stop)
    {
        DuckDBState created = DuckDBAppenderCreate(connection, null, table, out DuckDBAppender appender);
        using (appender)
        {
            Check(created, appender);
            foreach (DuckDBDataChunk chunk in chunks.Take(filled))
            {
                stop.ThrowIfCancellationRequested();
                Check(DuckDBAppendDataChunk(appender, chunk), appender);
            }

            Check(DuckDBAppenderClose(appender), appender);
        }
    }

    public void Dispose() => chunks.ForEach(chunk => chunk.Dispose());

    private static unsafe void Copy<T>(Span<T> values, DuckDBDataChunk chunk, int column)
        where T : unmanaged =>
        values.CopyTo(
            new Span<T>(NativeMethods.Vectors.DuckDBVectorGetData(DuckDBDataChunkGetVector(chunk, column)), values.Length));

    private static void Check(DuckDBState state, DuckDBAppender appender)
    {
        if (state != DuckDBState.Success)
        {
            using DuckDBErrorData error = DuckDBAppenderErrorData(appender);
            throw new AppendException(NativeMethods.ErrorData.DuckDBErrorDataErrorType(error), error.Message);
        }
    }

    private DuckDBDataChunk NextChunk(int dimensions)
    {
        if (filled == chunks.Count)
        {
            DuckDBType[] columns = [DuckDBType.Timestamp, DuckDBType.BigInt, .. Enumerable.Repeat(DuckDBType.Double, dimensions)];
            DuckDBLogicalType[] types = Array.ConvertAll(columns, NativeMethods.LogicalType.DuckDBCreateLogicalType);
            chunks.Add(DuckDBCreateDataChunk(Array.ConvertAll(types, type => type.DangerousGetHandle()), (ulong)types.Length));
            Array.ForEach(types, type => type.Dispose());
        }

        DuckDBDataChunk chunk = chunks[filled++];
        DuckDBDataChunkReset(chunk);
        return chunk;
    }

    /// <summary>Stands in for the driver's exception, which only the driver can make.</summary>
    public sealed class AppendException(DuckDBErrorType type, string? message) : Exception(message)
    {
        public DuckDBErrorType ErrorType { get; } = type;
    }
}
