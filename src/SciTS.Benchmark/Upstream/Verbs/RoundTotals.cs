using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Upstream.Tables;

namespace SciTS.Benchmark.Upstream.Verbs;

/// <summary>Sums up the rounds that did the same work, for one line of the summary.</summary>
internal sealed class RoundTotals(StepRecorder recorder, SharedTable table)
{
    public StepRecorder Recorder => recorder;

    /// <summary>How long its rounds of writes took.</summary>
    public TimeSpan Writing { get; set; }

    public long UnverifiedAnswers { get; set; }

    public StepResult Result()
    {
        StepResult step = recorder.Result(complete: UnverifiedAnswers == 0);
        double? rate = Writing > TimeSpan.Zero ? step.Rows / Writing.TotalSeconds : null;
        return step.Kind == StepResult.IngestionKind
            ? step with { Verified = step.Verified && table.AppendIsVerified, RowsPerSecond = rate }
            : step;
    }
}
