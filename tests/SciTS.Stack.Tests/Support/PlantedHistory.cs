namespace SciTS.Stack.Tests.Support;

/// <summary>What no live run gives on cue: exact values at exact times, and hostile names. Times are in seconds.</summary>
public sealed class PlantedHistory : IAsyncLifetime
{
    public const string Hostile = """a'b "c" \d/e %f_ $__timeFrom() ${low} $$ -- /* (ü温) ?'); DROP TABLE samples; \""";
    public const string Receiver = @"it's a.* \ receiver";

    /// <summary>Halfway through a day, and an hour.</summary>
    private const long Origin = 1_641_038_400;

    private static readonly (string Name, string Unit, (int Time, double Value)[] Samples)[] Sensors =
    [
        ("plc.valve", "", [(-86_400 * 40, 1), (101, 0), (102, 1), (103, 0), (300, 1), (401, 0)]),
        ("plc.level", "mm", [(-50, 3), (20, 7), (101, 8), (102, 9), (320, 5)]),
        (Hostile, "<b>'", [(10, 42)]),
        ("scits.hall.source.plc.up", "", [(0, 1), (550, 1), (560, 0)]),
        ($"{Receiver}.Receiver.State", "", [(0, 2)]),
        ($"{Receiver}.Receiver.Total.Lost.RingFull", "packets", [(1, 100), (2, 130), (11, 4), (12, 9)]),
        ($"{Receiver}.Receiver.Total.Packets", "packets", [(1, 1000), (2, 1050), (3, 1100), (11, 400), (12, 450), (31, 1400)]),
        ($"{Receiver}.Receiver.Queue0.Packets", "packets", [(1, 0), (2, 20)]),
        ($"{Receiver}2.Receiver.Queue1.Packets", "packets", [(1, 0), (2, 30)]),
    ];

    private static readonly (int Time, string Sensor, string Kind, string Text)[] Events =
    [
        (-20, "plc.level", "uncertain", "3"),
        (200, "plc.valve", "bad", "BadSensorFailure"),
        (250, "plc.level", "bad", "BadOutOfRange"),
        (400, "scits.hall.source.plc.up", "gap", "2022-01-01T12:08:20.000123Z the server keeps no history"),
        (-3600, Hostile, "alarm", "high at 42"),
        (30, "plc.level", "alarm", "high at 7"),
        (40, "plc.level", "alarm", "stale for 1m"),
        (50, "plc.level", "clear", "stale ended"),
        (60, "plc.valve", "alarm", "low at 0"),
        (70, "plc.valve", "clear", "low ended at 1"),
    ];

    public Servers Servers { get; } = new();

    /// <summary>The first ten minutes, in intervals of ten seconds.</summary>
    public static Window Window { get; } = new(Origin * 1000, (Origin + 600) * 1000, 10_000);

    public static double SecondsOf(Point point) => Math.Round((point.Time / 1000.0) - Origin);

    public async Task InitializeAsync()
    {
        await Servers.CreateAsync("clickhouse-cluster");
        await Task.WhenAll(Servers.Databases.Values.Select(FillAsync));
    }

    public async Task DisposeAsync() => await Servers.DisposeAsync();

    public static SensorInfo Info(string name, string unit = "") => new(SensorInfo.IdOf(name), name, "plc", Unit: unit);

    private static async Task FillAsync(ScratchDatabase database)
    {
        using var samples = new SampleBatch(100);
        foreach ((string name, _, (int, double)[] values) in Sensors)
        {
            Array.ForEach(
                values, sample => samples.Add((Origin + sample.Item1) * Micros.Second, SensorInfo.IdOf(name), sample.Item2));
        }

        IMonitoringDatabase tables = TestDatabases.ResolveMonitoring(database.Url, ".");
        await using IMonitoringWriter writer = await tables.OpenMonitoringWriterAsync(default);
        await using IHistoryTables history = await tables.OpenHistoryAsync(toWrite: true, default);
        await history.CreateSummariesAsync(default);
        await writer.RegisterAsync([.. Sensors.Select(sensor => Info(sensor.Name, sensor.Unit))], default);
        await writer.WriteAsync(new DeliveryKey("samples", 0, samples.Count), samples, default);
        await writer.WriteAsync(
            new DeliveryKey("events", 0, Events.Length),
            [.. Events.Select(
                row => new SensorEvent((Origin + row.Time) * Micros.Second, SensorInfo.IdOf(row.Sensor), row.Kind, 0, row.Text))],
            default);
    }
}
