using SciTS.Benchmark.Measuring;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>Clients that do the same thing at once, as the original's CSV files describe it.</summary>
/// <param name="Operation">The original's name for it.</param>
/// <param name="BatchSize">0 for a query.</param>
internal sealed record Round(string Operation, int Clients, int BatchSize, int Dimensions, int Percentage)
{
    public const string Ingestion = "BatchIngestion";
}

/// <summary>One batch or query of a round.</summary>
/// <param name="ClientLatency">Includes making the batch or the query.</param>
/// <param name="Range">The query's window, or from where the batch's rows start.</param>
/// <param name="Iteration">From 0.</param>
internal sealed record RoundOperation(
    Round Round, Operation Operation, long Rows, TimeSpan ClientLatency, TimeRange Range, long Iteration);
