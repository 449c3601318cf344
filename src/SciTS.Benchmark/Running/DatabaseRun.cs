using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Running;

/// <summary>A workload on one database: its ingestions, the size on disk, and then its queries.</summary>
/// <param name="coldCommand">A shell command that runs before each timed query.</param>
internal sealed class DatabaseRun(RunContext run, Workload workload, string? coldCommand)
{
    private const int LoadBatchSize = 100_000;

    private readonly OwnedTable table = new(run, workload.SortOrder);
    private readonly List<StepResult> steps = [];
    private StorageResult? storage;
    private string? wrongTable;

    /// <summary>Returns what was measured, also after a failure or an interruption.</summary>
    public async Task<RunResult> RunAsync(ServerInfo server, CancellationToken cancel)
    {
        DatabaseException? failure = await RunFailure.CatchAsync(() => RunStepsAsync(cancel), cancel);
        RunResult result = RunResult.Of(run.Database, server, steps);
        return result.EndedBy(failure) with { Ddl = table.Ddl, Storage = storage, WrongAnswer = wrongTable };
    }

    public Task CleanUpAsync() => table.CleanUpAsync();

    private async Task RunStepsAsync(CancellationToken cancel)
    {
        foreach (IngestionSpec spec in workload.Ingestions)
        {
            var step = new IngestionStep(run, table, spec);
            await step.RunAsync(steps, cancel);
            if (step.GaveUp || steps.Exists(done => done.WrongAnswer is not null))
            {
                return;
            }
        }

        if (run.Database.Hosting == Hosting.Discard)
        {
            return;
        }

        if (workload.Queries.Count > 0 && table.CheckedRows != workload.Data.Rows)
        {
            await ReuseOrLoadAsync(cancel);
        }

        // Queries run on a settled table too, so that no database merges in the background while they are timed.
        if (table.CheckedRows > 0)
        {
            storage = await table.SettleAsync(cancel);
        }

        for (int position = 0; position < workload.Queries.Count; position++)
        {
            bool stillAnswers = await QueryAsync(position, cancel);
            if (!stillAnswers)
            {
                return;
            }
        }
    }

    private async Task ReuseOrLoadAsync(CancellationToken cancel)
    {
        if (!await table.ClaimsWholeDataSetAsync(cancel))
        {
            await table.EmptyAsync(cancel);
            int clients = Math.Min(4, Environment.ProcessorCount);
            var load = new IngestionSpec { BatchSize = LoadBatchSize, Clients = clients, Rows = workload.Data.Rows };
            await using var writers = new Writers(run, load);
            if (await writers.WriteUnmeasuredAsync("loading the data set", load.Rows, cancel) is Operation failed)
            {
                throw failed.Failure!;
            }
        }

        wrongTable = await table.CheckAsync(workload.Data.Rows, cancel);
    }

    /// <returns>False if the database has stopped answering.</returns>
    private async Task<bool> QueryAsync(int position, CancellationToken cancel)
    {
        QuerySpec spec = workload.Queries[position];
        ColdStart? cold = coldCommand is null ? null : new ColdStart(run, coldCommand);
        var step = new QueryStep(run, spec, position, run.NameStep(spec.Type.ToString(), spec.Describe(), clients: 1));
        await using var reader = new QueryClient(run, number: 1);
        Activity activity = run.Begin(spec.Describe(), spec.Repeats, "queries");
        int repetition = -spec.Warmup;
        try
        {
            for (; repetition < spec.Repeats && !step.ShouldStop; repetition++)
            {
                cancel.ThrowIfCancellationRequested();
                bool measured = repetition >= 0;
                if (measured && cold is not null)
                {
                    await reader.Client.DisconnectAsync();
                    await cold.RunAsync(cancel);
                }

                await step.AskAsync(reader, step.Picker.Anywhere(run.Data.Range, repetition), measured, cancel);
                activity.Advance(measured ? 1 : 0);
            }
        }
        finally
        {
            steps.Add(step.Result(complete: repetition == spec.Repeats, cold is null ? CacheState.Warm : CacheState.Cold));
        }

        return !step.Recorder.GaveUp;
    }
}
