using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Verification;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Running;

/// <summary>Times the queries of one spec, and checks each answer once its timer has stopped.</summary>
internal sealed class QueryStep(RunContext run, QuerySpec spec, int position, StepIdentity identity)
{
    private readonly Oracle oracle = Oracle.Of(run.Data, run.Data.Spec.Rows);
    private string? firstText;
    private bool anyRows;
    private bool anyBucketInRange;

    public QueryPicker Picker { get; } = new(spec, run.Data.Spec, position);

    public StepRecorder Recorder { get; } = new(identity, run.Log);

    public bool ShouldStop => Recorder.GaveUp || Recorder.WrongAnswer is not null;

    public async Task AskAsync(QueryClient reader, Query query, bool measured, CancellationToken cancel)
    {
        Operation operation = await reader.AskAsync(query, cancel);
        string? difference = operation.Failure is null ? oracle.FirstDifference(query, reader.Answer) : null;
        Recorder.Record(operation, reader.Rows, measured, difference is null ? null : $"{reader.Text}\n{difference}");
        if (measured && operation.Failure is null)
        {
            firstText ??= reader.Text;
            anyRows = anyRows || reader.Answer.Count > 0;
            anyBucketInRange = anyBucketInRange
                || query is not OutOfRangeQuery limits
                || oracle.BucketCount(limits) > reader.Answer.Count;
        }
    }

    public StepResult Result(bool complete, CacheState cache)
    {
        StepResult result = Recorder.Result(complete);
        string? warning = (result.Operations > 0, anyRows, anyBucketInRange) switch
        {
            (true, false, _) when spec.Type == QueryType.Q2 => "Every answer was empty. Narrow MinValue and MaxValue.",
            (true, false, _) => "Every answer was empty. Raise DurationMinutes.",
            (true, _, false) => "Every bucket was out of range, so the limits filtered nothing. Widen MinValue and MaxValue.",
            _ => null,
        };
        return result with { Cache = cache, QueryText = firstText, Warnings = warning is null ? [] : [warning] };
    }
}
