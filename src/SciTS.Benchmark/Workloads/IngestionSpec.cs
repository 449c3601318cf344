namespace SciTS.Benchmark.Workloads;

/// <summary>Writes the first <see cref="Rows"/> rows of the data set into an empty table.</summary>
public sealed record IngestionSpec
{
    public const int DefaultWarmup = 2;

    public required int BatchSize { get; init; }

    public required int Clients { get; init; }

    public required long Rows { get; init; }

    /// <summary>Batches per client that go into a table which is dropped before measuring starts.</summary>
    public int Warmup { get; init; } = DefaultWarmup;

    /// <summary>
    /// Rows per second, sent on schedule. Without it each client sends as soon as its last batch is acknowledged.
    /// </summary>
    public double? Rate { get; init; }

    public MixedSpec? Mixed { get; init; }

    public string Describe()
    {
        string rate = Rate is null ? "" : $", {Rate:N0} rows/s";
        return $"{(Mixed is null ? "Ingestion" : "Mixed")}: batches of {BatchSize:N0}, {Describe(Clients)}{rate}";
    }

    internal static string Describe(int clients) => clients == 1 ? "1 client" : $"{clients} clients";
}

/// <summary>
/// Clients that ask the queries in turn while ingestion goes on, each time about the newest acknowledged window.
/// </summary>
public sealed record MixedSpec(int QueryClients, long ThinkTimeMicros, IReadOnlyList<QuerySpec> Queries);
