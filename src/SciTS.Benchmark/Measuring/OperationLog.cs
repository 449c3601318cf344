using System.Diagnostics;
using SciTS.Recordings;

namespace SciTS.Benchmark.Measuring;

internal sealed record StepIdentity(string Database, string Kind, string Label, int Clients, int? BatchSize = null);

/// <summary>operations.csv: a row for each measured batch or query. It is streamed, so a long run takes no more memory.</summary>
internal sealed class OperationLog(TextWriter target) : IDisposable
{
    public const string FileName = "operations.csv";

    private readonly CsvOutput csv = new(
        target, "time", "database", "step", "kind", "batchSize", "clients", "client", "rows", "latencyMs", "status", "error");

    public void Write(StepIdentity step, Operation operation, long rows, bool wrong)
    {
        long started = Micros.Now - (long)Stopwatch.GetElapsedTime(operation.Start).TotalMicroseconds;
        bool failed = operation.Failure is not null;
        string status = (failed, wrong) switch
        {
            (true, _) => "failed",
            (_, true) => "wrong",
            _ => "ok",
        };
        lock (csv)
        {
            csv.Time(started).Text(step.Database).Text(step.Label).Text(step.Kind)
                .Whole(step.BatchSize).Whole(step.Clients).Whole(operation.Client).Whole(failed ? 0 : rows)
                .Number(failed ? null : operation.Latency.TotalMilliseconds)
                .Text(status).Text(operation.Failure?.Message)
                .EndRow();
        }
    }

    public void Flush()
    {
        lock (csv)
        {
            csv.Flush();
        }
    }

    public void Dispose() => csv.Dispose();
}
