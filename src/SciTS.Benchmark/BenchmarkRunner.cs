using System.Reflection;
using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Reports;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Running;
using SciTS.Benchmark.SystemMetrics;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark;

/// <param name="Folder">Where the result files go.</param>
/// <param name="Keep">Leaves the table for a later run's queries.</param>
/// <param name="ColdCommand">A shell command that runs before each timed query.</param>
/// <param name="Glances">Where the system metrics come from; null for none.</param>
public sealed record RunOptions(string Folder, bool Keep = false, string? ColdCommand = null, GlancesEndpoint? Glances = null);

public static class BenchmarkRunner
{
    private static string Version => typeof(BenchmarkRunner).Assembly
        .GetCustomAttribute<AssemblyInformationalVersionAttribute>()!.InformationalVersion;

    /// <summary>
    /// Runs the workload on one database after another, and saves the results after each. Cancelling keeps them.
    /// </summary>
    public static async Task<BenchmarkResults> RunAsync(
        Workload workload,
        IReadOnlyList<IBenchmarkDatabase> databases,
        RunOptions options,
        IRunObserver observer,
        CancellationToken cancel)
    {
        await using var monitor = new SystemMonitor(options.Glances, options.Folder, observer);
        ServerInfo[] servers = await Preflight.CheckAsync(databases, cancel);
        using var log = new OperationLog(PrepareFolder(options.Folder));
        var results = new BenchmarkResults
        {
            Format = BenchmarkResults.CurrentFormat,
            ScitsVersion = Version,
            Started = DateTime.UtcNow,
            Workload = workload,
            Machine = Machine.Describe(),
            Runs = [],
        };

        IDataSet data = workload.Replay ?? new DataSet(workload.Data);
        try
        {
            for (int i = 0; i < databases.Count && !results.Interrupted; i++)
            {
                monitor.Watch(databases[i].Name);
                var context = new RunContext(databases[i], data, Micros.ToTimeSpan(workload.TimeoutMicros), log, observer);
                var run = new DatabaseRun(context, workload, options.ColdCommand);
                RunResult result = await run.RunAsync(servers[i], cancel);
                results = results with { Runs = [.. results.Runs, result], Interrupted = cancel.IsCancellationRequested };
                // Saved first, since an impatient second Ctrl-C may come while a large table is dropped.
                ResultsJson.Save(results, options.Folder);
                log.Flush();
                if (!options.Keep)
                {
                    await run.CleanUpAsync();
                }
            }
        }
        finally
        {
            if (results.Runs.Count > 0)
            {
                Report.OfRun(results, options.Folder).Save(Path.Combine(options.Folder, Report.FileName));
            }
        }

        return results;
    }

    /// <returns>The new operations.csv.</returns>
    private static StreamWriter PrepareFolder(string folder)
    {
        try
        {
            Directory.CreateDirectory(folder);
            // An earlier run's files would pass for this one's.
            File.Delete(Path.Combine(folder, ResultsJson.FileName));
            File.Delete(Path.Combine(folder, SystemCsv.FileName));
            File.Delete(Path.Combine(folder, Report.FileName));
            return File.CreateText(Path.Combine(folder, OperationLog.FileName));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new BadInputException($"--out {folder}: results cannot be written there. {error.Message} Name another folder.");
        }
    }
}
