using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Picks from a run the figures that decide.</summary>
internal static class Entries
{
    /// <summary>A settled table's size still varies a little with how its parts were merged.</summary>
    private const double SizeMargin = 0.01;

    public static IEnumerable<Entry> Of(Contender contender)
    {
        RunResult run = contender.Run;
        Workload workload = contender.File.Results.Workload;
        var parameters = new StepParameters(workload);
        IEnumerable<Entry> entries = run.Steps.SelectMany(OfStep).Concat(run.Storage is null ? [] : [OfStorage(run.Storage)]);
        return entries.Select(entry => entry.Value > 0 ? entry : entry with { Flaw = entry.Flaw ?? "no figure" });

        IEnumerable<Entry> OfStep(StepResult step)
        {
            bool writes = step.Kind == StepResult.IngestionKind;
            string? flaw = FlawOf(step, tableIsWrong: run.WrongAnswer is not null && !writes && !step.Mixed);
            Challenge timed = Asked(step.Label, writes ? Area.Writing : Area.Querying, Metric.Latency, parameters.Of(step), step.Cache);
            Entry Timed(Challenge challenge, LatencyStats? ms) =>
                new(contender, challenge, ms?.Mean, ms?.MeanInterval, flaw) { Step = step, Latency = ms };

            // In an open loop the schedule sets the rate, so only latency tells databases apart.
            Entry entry = Timed(timed, step.LatencyMs);
            yield return writes && step.Rate is null
                ? entry with { Challenge = timed with { Metric = Metric.Rate }, Value = step.RowsPerSecond, Interval = step.RowsPerSecondInterval }
                : entry;
            if (step.VisibilityMs is not null)
            {
                yield return Timed(timed with { Title = $"Write to visibility during {step.Label}" }, step.VisibilityMs);
            }
        }

        Entry OfStorage(StorageResult storage) => new(
            contender,
            Asked("Size on disk", Area.Disk, Metric.Size, $"{storage.Rows} rows", cache: null),
            storage.BytesPerSample,
            storage.Settled ? new Interval(storage.BytesPerSample * (1 - SizeMargin), storage.BytesPerSample * (1 + SizeMargin)) : null,
            run.WrongAnswer is null ? null : "wrong data");

        Challenge Asked(string title, Area area, Metric metric, string details, CacheState? cache) =>
            new(title, area, metric, workload.Data, workload.SortOrder, details, cache);
    }

    private static string? FlawOf(StepResult step, bool tableIsWrong) => step switch
    {
        { WrongAnswer: not null } => "wrong answer",
        { Failed: > 0 } => $"{step.Failed} failed",
        { Verified: false } => "unverified",
        _ => tableIsWrong ? "wrong data" : null,
    };
}
