using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Picks from a run the figures that decide.</summary>
internal static class Scores
{
    /// <summary>A settled table's size still varies a little with how its parts were merged.</summary>
    private const double SizeMargin = 0.01;

    public static IEnumerable<Score> Of(Contender contender)
    {
        RunResult run = contender.Run;
        Workload workload = contender.File.Results.Workload;
        var parameters = new StepParameters(workload);
        IEnumerable<Score> scores = run.Steps.SelectMany(OfStep).Concat(run.Storage is null ? [] : [OfStorage(run.Storage)]);
        return scores.Select(score => score.Value > 0 ? score : score with { Flaw = score.Flaw ?? "no figure" });

        IEnumerable<Score> OfStep(StepResult step)
        {
            bool writes = step.Kind == StepResult.IngestionKind;
            string? flaw = FlawOf(step, tableIsWrong: run.WrongAnswer is not null && !writes && !step.Mixed);
            Area area = writes ? Area.Writing : Area.Querying;
            BenchmarkCase timed = Asked(step.Label, area, ScoreMetric.Latency, parameters.Of(step), step.Cache);
            Score Timed(BenchmarkCase benchmarkCase, LatencyStats? ms) =>
                new(contender, benchmarkCase, ms?.Mean, ms?.MeanInterval, flaw) { Step = step, Latency = ms };

            // In an open loop the schedule sets the rate, so only latency tells databases apart.
            Score score = Timed(timed, step.LatencyMs);
            if (writes && step.Rate is null)
            {
                BenchmarkCase rated = timed with { Metric = ScoreMetric.Rate };
                score = score with { Case = rated, Value = step.RowsPerSecond, Interval = step.RowsPerSecondInterval };
            }

            yield return score;
            if (step.VisibilityMs is not null)
            {
                yield return Timed(timed with { Title = $"Write to visibility during {step.Label}" }, step.VisibilityMs);
            }
        }

        Score OfStorage(StorageResult storage) => new(
            contender,
            Asked("Size on disk", Area.Disk, ScoreMetric.Size, $"{storage.Rows} rows", cache: null),
            storage.BytesPerSample,
            storage.Settled ? WithMargin(storage.BytesPerSample) : null,
            run.WrongAnswer is null ? null : "wrong data");

        BenchmarkCase Asked(string title, Area area, ScoreMetric metric, string details, CacheState? cache) =>
            new(title, area, metric, workload.Data, workload.SortOrder, details, cache);
    }

    private static Interval WithMargin(double size) => new(size * (1 - SizeMargin), size * (1 + SizeMargin));

    private static string? FlawOf(StepResult step, bool tableIsWrong) => step switch
    {
        { WrongAnswer: not null } => "wrong answer",
        { Failed: > 0 } => $"{step.Failed} failed",
        { Verified: false } => "unverified",
        _ => tableIsWrong ? "wrong data" : null,
    };
}
