using System.Diagnostics;
using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Running;

/// <summary>
/// A step in which the clients ask one family of queries, with nothing else going on. They ask in waves, and the answers
/// are checked between those, so that checking neither slows a query nor makes a client pause while others ask.
/// </summary>
/// <param name="cold">Runs before each timed query of the clients; null for warm caches.</param>
internal sealed class RepeatedQuery(RunContext run, QuerySpec spec, int position, ColdStart? cold)
{
    private const int ValuesPerWave = 1_000_000;

    private readonly QueryStep step = new(run, spec, position, run.NameStep(spec.Type.ToString(), spec.Describe(), spec.Clients));
    private readonly LoadMeter meter = run.NewMeter();
    private int repetition = -spec.Warmup;
    private int? largestAnswer;
    private TimeSpan asking;

    public bool GaveUp => step.Recorder.GaveUp;

    private bool IsComplete =>
        repetition >= spec.Repeats && step.Recorder.Timed >= Micros.ToTimeSpan(spec.MinTimeMicros ?? 0) * spec.Clients;

    /// <summary>Adds the step to <paramref name="results"/>, also when it ends early.</summary>
    public async Task RunAsync(List<StepResult> results, CancellationToken cancel)
    {
        QueryClient[] readers = [.. Enumerable.Range(1, spec.Clients).Select(number => new QueryClient(run, number))];
        Activity activity = run.Begin(spec.Describe(), (long)spec.Repeats * spec.Clients, "queries");
        try
        {
            while (!IsComplete && !step.ShouldStop)
            {
                cancel.ThrowIfCancellationRequested();
                int length = NextWaveLength();
                await AskWaveAsync(readers, length, cancel);
                activity.Advance(repetition >= 0 && repetition < spec.Repeats ? length * spec.Clients : 0);
                repetition += length;
            }
        }
        finally
        {
            results.Add(Result());
            await DisconnectAsync(readers);
        }
    }

    private static Task DisconnectAsync(QueryClient[] readers) =>
        Task.WhenAll(readers.Select(reader => reader.Client.DisconnectAsync().AsTask()));

    private StepResult Result()
    {
        StepResult result = step.Result(IsComplete, cold is null ? CacheState.Warm : CacheState.Cold);
        bool hasRate = spec.Clients > 1 && cold is null && result.Operations > 0;
        return result with
        {
            Load = meter.Stop(),
            QueriesPerSecond = hasRate ? result.Operations / asking.TotalSeconds : null,
            Warnings = [.. result.Warnings, .. cold?.Warnings ?? []],
        };
    }

    /// <summary>How many queries each client asks before the next check.</summary>
    private int NextWaveLength()
    {
        if (spec.Clients == 1 || cold is not null || largestAnswer is not int values)
        {
            return 1;
        }

        int left = repetition < 0 ? -repetition : spec.Repeats - repetition;
        int fitting = Math.Max(1, ValuesPerWave / spec.Clients / Math.Max(values, 100));
        return Math.Min(left > 0 ? left : spec.Repeats, fitting);
    }

    private async Task AskWaveAsync(QueryClient[] readers, int length, CancellationToken cancel)
    {
        bool measured = repetition >= 0;
        if (measured)
        {
            await PrepareAsync(readers, cancel);
        }

        List<AskedQuery>[] asked = await Task.WhenAll(readers.Select((reader, index) => AskAsync(reader, index, length, cancel)));
        AskedQuery[] wave = [.. asked.SelectMany(queries => queries).OrderBy(query => query.Operation.Start)];
        if (measured)
        {
            asking += Stopwatch.GetElapsedTime(wave[0].Operation.Start, wave.Max(query => query.Operation.End));
        }

        largestAnswer = Math.Max(largestAnswer ?? 0, wave.Max(query => query.Answer.Count));
        Array.ForEach(wave, query => step.Check(query, measured));
    }

    /// <summary>A client's part of a wave. It ends at a failure, so that the step can give up soon.</summary>
    private async Task<List<AskedQuery>> AskAsync(QueryClient reader, int index, int length, CancellationToken cancel)
    {
        List<AskedQuery> asked = [];
        for (long turn = repetition; asked.Count < length && asked is not [.., { Operation.Failure: not null }]; turn++)
        {
            Query query = step.Picker.Anywhere(run.Data.Range, (turn * spec.Clients) + index);
            AskedQuery last = await QueryStep.AskAsync(reader, query, cancel);

            // The reader's next answer takes the place of this one.
            asked.Add(length == 1 ? last : last with { Answer = [.. last.Answer] });
        }

        return asked;
    }

    private async Task PrepareAsync(QueryClient[] readers, CancellationToken cancel)
    {
        if (cold is not null)
        {
            // The command's own work is no part of the step's load.
            meter.Stop();
            await DisconnectAsync(readers);
            await cold.RunAsync(cancel);
        }

        meter.Start();
    }
}
