using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Sizing;

/// <summary>A plant's load, and the workloads that stand for it.</summary>
/// <param name="Hertz">Samples a second from each sensor.</param>
/// <param name="P99">The bound for writes, counted from their schedule, and for dashboard queries.</param>
/// <param name="Trial">How long each rate is held.</param>
public sealed record SizingGoal(int Sensors, double Hertz, TimeSpan P99, TimeSpan Trial, int Clients)
{
    private const int DashboardSensors = 10;
    private const int DashboardClients = 2;
    private const int LargestBatch = 100_000;
    private const int BatchesPerSecond = 5;
    private const int DiskSensors = 200;
    private const int DiskSamplesPerSensor = 10_000;

    public double RowsPerSecond => Sensors * Hertz;

    /// <summary>The same sensors sampled faster or slower. The first round of samples comes before the trial.</summary>
    internal (DataSpec Data, IngestionSpec Ingestion) TrialAt(double rowsPerSecond)
    {
        long rows = Sensors + (long)Math.Ceiling(rowsPerSecond * Trial.TotalSeconds);
        int count = Math.Min(DashboardSensors, Sensors);
        // The faster the sampling, the shorter the windows: a dashboard's answers stay the size they are at the real rate.
        double speedUp = Math.Max(1, rowsPerSecond / RowsPerSecond);
        double window = Math.Min(Micros.Minute / speedUp, 10_000 * Sensors / rowsPerSecond * Micros.Second);
        long minute = (long)Math.Ceiling(window / 1_000) * 1_000;
        QuerySpec[] dashboard =
        [
            new() { Type = QueryType.Q1, SensorCount = count, DurationMicros = minute },
            new()
            {
                Type = QueryType.Q4,
                SensorCount = count,
                DurationMicros = 60 * minute,
                IntervalMicros = minute,
                Function = Aggregate.Avg,
            },
        ];
        return (DataOf(Sensors, Sensors / rowsPerSecond, rows), new IngestionSpec
        {
            BatchSize = (int)Math.Clamp(rowsPerSecond / BatchesPerSecond, 1, LargestBatch),
            Clients = Clients,
            Rows = rows,
            Rate = rowsPerSecond,
            Warmup = 0,
            Mixed = new MixedSpec(
                DashboardClients, ThinkTimeMicros: Math.Min(Micros.Second, (long)Trial.TotalMicroseconds / 10), dashboard),
        });
    }

    /// <summary>
    /// Few sensors for a long time. A trial's few samples per sensor would show mostly the cost of having a sensor at all.
    /// </summary>
    internal (DataSpec Data, IngestionSpec Ingestion) DiskSample()
    {
        int sensors = Math.Min(Sensors, DiskSensors);
        long samples = Math.Min(DiskSensors * DiskSamplesPerSensor / sensors, (long)(Hertz * TimeSpan.FromDays(30).TotalSeconds));
        DataSpec data = DataOf(sensors, 1 / Hertz, sensors * samples);
        return (data, new IngestionSpec { BatchSize = LargestBatch, Clients = Clients, Rows = data.Rows, Warmup = 0 });
    }

    private static DataSpec DataOf(int sensors, double periodSeconds, long rows) => new()
    {
        Sensors = sensors,
        StartMicros = DataSpecReader.DefaultStart,
        PeriodMicros = Math.Max(1, (long)Math.Round(periodSeconds * Micros.Second)),
        Rows = rows,
        Generator = GeneratorKind.Signal,
    };
}
