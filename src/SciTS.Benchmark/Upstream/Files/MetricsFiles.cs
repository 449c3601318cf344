using System.Diagnostics;
using System.Globalization;
using SciTS.Benchmark.Running;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>The original's metrics: a row for each batch or query, in the columns and units of the config's version.</summary>
internal sealed class MetricsFiles : IDisposable
{
    private const string Start = "Date,SucceededDataPoints,FailedDataPoints,Operation";
    private const string V1Write = $"{Start},TargetDatabase,Latency,ClientsNumber,BatchSize,Loop,SensorsNumber,Client,Iteration";
    private const string V1Read = $"{Start},TargetDatabase,Latency,Duration,Loop,StartDate,Aggregation";
    private const string V2Start =
        $"{Start},Latency,ClientLatency,Mode,WLPercentage,TargetDatabase,Client,ClientsNumber,SensorsNumber,StartDate";
    private const string V2Write = $"{V2Start},BatchSize,Iteration,Dimensions";
    private const string V2Read = $"{V2Start},Duration,Iteration,Aggregation,Dimensions";

    private readonly VerbPlan plan;
    private readonly string target;
    private readonly AppendedCsv? writes;
    private readonly AppendedCsv? reads;

    public MetricsFiles(VerbPlan plan, string target, IRunObserver observer)
    {
        this.plan = plan;
        this.target = target;
        writes = plan.Writes ? Open(plan.IsV2 ? ("Write.csv", V2Write) : ("", V1Write)) : null;
        reads = plan.Queries is [] ? null : Open(plan.IsV2 ? ("Read.csv", V2Read) : ("", V1Read));

        AppendedCsv? Open((string Ending, string Header) file) =>
            plan.MetricsPath is string path
                ? new AppendedCsv("MetricsCSVPath", path + file.Ending, file.Header.Split(','), observer)
                : null;
    }

    public IEnumerable<string> Paths => new[] { writes?.Path, reads?.Path }.OfType<string>().Distinct();

    /// <summary>Nanoseconds in v1, and milliseconds in v2.</summary>
    public static long EpochOf(long time, VerbPlan plan) => plan.IsV2 ? time / Micros.Millisecond : time * 1_000;

    public void Add(RoundOperation row)
    {
        AppendedCsv? file = row.Round.Operation == Round.Ingestion ? writes : reads;
        file?.Add(column => CellOf(column, row));
    }

    public void Flush()
    {
        writes?.Flush();
        reads?.Flush();
    }

    public void Dispose()
    {
        writes?.Dispose();
        reads?.Dispose();
    }

    private object? CellOf(string column, RoundOperation row)
    {
        bool failed = row.Operation.Failure is not null;
        bool isWrite = row.Round.Operation == Round.Ingestion;
        return column switch
        {
            "Date" => EpochOf(Micros.Now - (long)Stopwatch.GetElapsedTime(row.Operation.End).TotalMicroseconds, plan),
            "SucceededDataPoints" => failed ? 0 : row.Rows,
            "FailedDataPoints" when !failed => 0L,
            "FailedDataPoints" => isWrite ? row.Rows : 1,
            "Operation" => row.Round.Operation,
            "Latency" or "ClientLatency" when failed => null,
            "Latency" => plan.IsV2 ? row.Operation.Latency.TotalMicroseconds : row.Operation.Latency.TotalMilliseconds,
            "ClientLatency" => row.ClientLatency.TotalMicroseconds,
            "Mode" => plan.Mode,
            "WLPercentage" => row.Round.Percentage,
            "TargetDatabase" => target,
            "Client" when !isWrite => row.Round.Clients,
            "Client" => plan.IsV2 ? row.Operation.Client : row.Operation.Client - 1,
            "ClientsNumber" => row.Round.Clients,
            "SensorsNumber" => plan.Data.Sensors,
            "StartDate" => Micros.ToUtc(row.Range.From).ToString(CultureInfo.InvariantCulture),
            "BatchSize" => row.Round.BatchSize,
            "Loop" => plan.Config.Retries,
            "Iteration" => plan.IsV2 ? row.Iteration + 1 : row.Iteration % plan.Config.Retries,
            "Duration" => (double)(row.Range.To - row.Range.From) / Micros.Minute,
            "Aggregation" => plan.AggregationHours,
            "Dimensions" => row.Round.Dimensions,
            _ => throw new ArgumentOutOfRangeException(nameof(column)),
        };
    }
}
