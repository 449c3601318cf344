namespace SciTS.Core;

/// <summary>A database as the benchmark sees it: with the right to make, fill and drop its tables.</summary>
public interface IBenchmarkDatabase : IDatabase
{
    /// <summary><c>sensor_data</c> with one value per row.</summary>
    IBenchmarkTable Table => Administer(SampleTable.Benchmark);

    /// <summary>The same database, told to sync each write before it acknowledges it, where a client can ask for that.</summary>
    IBenchmarkDatabase Synced() => this;

    /// <summary>The same database, with what the variant gives in place of SciTS's own. It opens nothing.</summary>
    /// <exception cref="BadInputException">The variant has a part that this database cannot apply.</exception>
    IBenchmarkDatabase With(Variant variant) => throw new BadInputException($"{Kind.Title} has no variants. Name another.");

    IBenchmarkTable Administer(SampleTable table);

    /// <summary>Takes batches with the table's dimensions. It stays usable when the table is dropped and made again.</summary>
    Task<ISampleWriter> OpenWriterAsync(SampleTable table, CancellationToken cancel);
}

/// <summary>Administers one table. Each call makes its own connection, so it outlives a server's restart.</summary>
public interface IBenchmarkTable
{
    Task<TableState> InspectAsync(CancellationToken cancel);

    /// <summary>Makes the table, which must not exist, with its manifest.</summary>
    Task CreateAsync(SortOrder order, string manifest, CancellationToken cancel);

    /// <summary>The schema as the server reports it.</summary>
    Task<string> DescribeAsync(CancellationToken cancel);

    Task SetManifestAsync(string manifest, CancellationToken cancel);

    /// <summary>Sums up the rows by epoch-aligned slices of time, in time order.</summary>
    /// <param name="within">Null for every row of the table.</param>
    Task<IReadOnlyList<SliceChecksum>> ChecksumAsync(long sliceLength, TimeRange? within, CancellationToken cancel);

    /// <summary>The time of the newest row, or null if there is none.</summary>
    Task<long?> FindNewestAsync(CancellationToken cancel);

    /// <summary>Waits for merges, compaction and statistics, within <paramref name="patience"/>, then measures.</summary>
    Task<DiskUsage> SettleAsync(TimeSpan patience, CancellationToken cancel);

    /// <summary>Drops the table and its manifest, if they exist.</summary>
    Task DropAsync(CancellationToken cancel);
}

/// <param name="Manifest">Text that is dropped with the table, so it never describes a later one of the same name.</param>
public sealed record TableState(bool Exists, string? Manifest);

public enum SortOrder
{
    SensorTime,
    TimeSensor,
}

/// <param name="Bytes">Data and indexes, without logs; null if the server does not tell.</param>
public sealed record DiskUsage(long? Bytes, bool Settled)
{
    /// <summary>How long the server was only watched: while it waited for a timer, or to be sure that it had ended.</summary>
    public TimeSpan Watched { get; init; }
}

/// <summary>What a slice of time holds. A database gives <c>Bits</c> if it can, and else <c>Sum</c>.</summary>
/// <param name="Bits">The sum of <see cref="BitsOf"/> modulo 2^64, which shows a change to any bit of one value.</param>
/// <param name="Sum">The floating-point sum of the values.</param>
public readonly record struct SliceChecksum(long Start, long Rows, ulong? Bits, double? Sum)
{
    /// <summary>Mixing in the sensor also shows a value that is stored under the wrong one. Ids are below 2^31.</summary>
    public static ulong BitsOf(long sensor, double value) => BitConverter.DoubleToUInt64Bits(value) ^ ((ulong)sensor << 32);

    /// <summary>
    /// Each dimension's sum counts this many times, which shows a value in the wrong column. It is odd, so no bit is lost.
    /// </summary>
    public static uint WeightOf(int dimension) => (2 * (uint)dimension) + 1;
}
