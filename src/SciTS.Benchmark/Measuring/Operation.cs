using System.Diagnostics;

namespace SciTS.Benchmark.Measuring;

/// <summary>One batch or query, between two <see cref="Stopwatch"/> timestamps.</summary>
internal readonly record struct Operation(int Client, long Start, long End, DatabaseException? Failure)
{
    public TimeSpan Latency => Stopwatch.GetElapsedTime(Start, End);
}
