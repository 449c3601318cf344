using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Running;

/// <summary>One round of a workload on one database: its ingestions, the size on disk, and then its queries.</summary>
/// <param name="coldCommand">A shell command that runs before each timed query.</param>
/// <param name="save">Gets the result so far after each step.</param>
internal sealed class DatabaseRun(RunContext run, Workload workload, int sitting, string? coldCommand, Action<RunResult> save)
{
    private const int LoadBatchSize = 100_000;

    private readonly OwnedTable table = new(run, workload.SortOrder);
    private readonly List<StepResult> steps = [];
    private RunResult result = RunResult.Of(run.Database, run.Server!, []) with
    {
        Name = run.Name == run.Database.Name ? null : run.Name,
        Round = run.Round ?? 1,
        Sitting = sitting,
    };

    /// <summary>Whether the table holds the whole data set for the queries, and would outlast this process.</summary>
    public bool HasLoadedRows { get; private set; }

    /// <summary>Keeps the steps that an earlier attempt at this round has verified, so that they are not run again.</summary>
    public void Resume(RunResult earlier)
    {
        steps.AddRange(FinishedSteps.Of(earlier, workload));
        run.ReserveLabels(steps.Select(step => step.Label));
        IEnumerable<string> failures = earlier.Errors().Select(error => $"Round {earlier.Round} was resumed after this: {error}");
        result = result with { Ddl = earlier.Ddl, Storage = earlier.Storage, Notes = [.. earlier.Notes, .. failures] };
    }

    /// <summary>Returns what was measured, also after a failure or an interruption.</summary>
    public async Task<RunResult> RunAsync(CancellationToken cancel)
    {
        DatabaseException? failure = await RunFailure.CatchAsync(() => RunStepsAsync(cancel), cancel);
        return Snapshot().EndedBy(failure) with { Unfinished = cancel.IsCancellationRequested };
    }

    public Task CleanUpAsync() => table.CleanUpAsync();

    private RunResult Snapshot() => result with
    {
        Steps = [.. steps],
        Ddl = table.Ddl ?? result.Ddl,
        Storage = table.CheckedRows > 0 && table.HasSettled ? table.Storage : result.Storage,
        Unfinished = true,
    };

    private async Task RunStepsAsync(CancellationToken cancel)
    {
        int ingestionsDone = steps.Count(step => step.Writes);
        int queriesDone = steps.Count(step => step is { Writes: false, Mixed: false });
        for (int position = ingestionsDone; position < workload.Ingestions.Count; position++)
        {
            var step = new IngestionStep(run, table, workload.Ingestions[position]) { Settles = FillsFinalTable(position) };
            await step.RunAsync(steps, cancel);
            save(Snapshot());
            if (step.GaveUp || steps.Exists(done => done.WrongAnswer is not null))
            {
                return;
            }
        }

        if (run.Database.Hosting == Hosting.Discard || queriesDone == workload.Queries.Count)
        {
            return;
        }

        await PrepareForQueriesAsync(cancel);
        for (int position = queriesDone; position < workload.Queries.Count; position++)
        {
            ColdStart? cold = coldCommand is null ? null : new ColdStart(run, coldCommand);
            var step = new RepeatedQuery(run, workload.Queries[position], position, cold);
            await step.RunAsync(steps, cancel);
            save(Snapshot());
            if (step.GaveUp)
            {
                return;
            }
        }
    }

    private bool FillsFinalTable(int position) => position == workload.Ingestions.Count - 1
        && (workload.Queries.Count == 0 || workload.Ingestions[position].Rows == workload.Data.Rows);

    private async Task PrepareForQueriesAsync(CancellationToken cancel)
    {
        if (table.CheckedRows != workload.Data.Rows)
        {
            await ReuseOrLoadAsync(cancel);
        }

        NoteLoadedRows(table.CheckedRows > 0);

        // Queries run on a settled table, so that no database merges in the background while they are timed.
        if (table is { CheckedRows: > 0, HasSettled: false })
        {
            await table.SettleAsync(table.CheckedRows, cancel);
        }
    }

    private void NoteLoadedRows(bool areThere) => HasLoadedRows = areThere && run.Database.Kind.Has(Capability.Persistence);

    private async Task ReuseOrLoadAsync(CancellationToken cancel)
    {
        // Checking a large table takes long, and an interruption meanwhile must not cost its rows.
        bool isLoaded = await table.ClaimsWholeDataSetAsync(cancel);
        NoteLoadedRows(isLoaded);
        if (!isLoaded)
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

        result = result with { WrongAnswer = await table.CheckAsync(workload.Data.Rows, cancel) };
    }
}
