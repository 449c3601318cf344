using SciTS.Archive.Retention;
using SciTS.Archive.Summarising;

namespace SciTS.Stack.Tests;

/// <summary>The dashboard of one sensor over days, where it reads the summaries.</summary>
public sealed class SummaryTests
{
    private const long Origin = 1_640_995_200 * Micros.Second;
    private const int Hours = 96;

    private static readonly SensorInfo Valve = PlantedHistory.Info("plc.valve");
    private static readonly SensorInfo SetPoint = PlantedHistory.Info("plc.setpoint");
    private static readonly SensorInfo Up = PlantedHistory.Info("scits.hall.source.plc.up");

    [Theory]
    [InlineData("clickhouse")]
    [InlineData("clickhouse-cluster")]
    [InlineData("timescale")]
    [InlineData("postgres")]
    public async Task Means_are_weighted_by_time_and_outlive_the_raw_rows(string server)
    {
        await using ScratchDatabase scratch = await ScratchDatabase.CreateAsync(server);
        await using DataSource source = await DataSource.OpenAsync(scratch);
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring(scratch.Url, ".");
        await FillAsync(database);
        var days = new Window(Origin / 1000, HourAt(Hours) / 1000, 6 * Micros.Hour / 1000);
        Dashboard slow =
            await Dashboard.OpenAsync(source, "slow-control", days, ("sensor_search", "valve"), ("other_search", "setpoint"));
        await AssertLinesAsync(slow);

        Assert.True(await Summaries.TryCatchUpAsync(database, onProgress: null, default));
        await AssertLinesAsync(slow);

        var policy = new RetentionPolicy(Keep: Micros.Day, KeepSummaries: null);
        Assert.True((await policy.TryApplyAsync(database, TimeProvider.System, default))?.Samples > Hours);
        await AssertLinesAsync(slow);
    }

    private static long HourAt(double hours) => Origin + (long)(hours * Micros.Hour);

    private static double? At(Point[] line, double hours) =>
        (double?)line.Last(point => point.Time <= HourAt(hours) / 1000).Value;

    private static async Task AssertLinesAsync(Dashboard slow)
    {
        Dictionary<string, Point[]> band = await slow.LinesAsync("${sensor}");
        Assert.Equal((0, 1), (At(band["Min"], 14), At(band["Max"], 14)));
        Assert.Equal(1 / 3600.0, At(band["Mean"], 14)!.Value, tolerance: 1e-9);
        Assert.Null(At(band["Mean"], 60));

        Point[] setPoint = (await slow.LinesAsync("Both sensors"))["other"];
        Assert.Equal([4, null, 4, null], new[] { 14, 60, 75, 90 }.Select(hours => At(setPoint, hours)));
        Assert.Equal(HourAt(Hours - 1) / 1000, setPoint[^1].Time);
        Point[] difference = (await slow.LinesAsync("Other minus sensor"))["Difference"];
        Assert.Equal(4 - (1 / 3600.0), At(difference, 14)!.Value, tolerance: 1e-9);
    }

    /// <summary>The valve is open for the first second of each hour. The third day is a gap.</summary>
    private static async Task FillAsync(IMonitoringDatabase database)
    {
        using var samples = new SampleBatch(3 * Hours);
        samples.Add(Origin - (400 * Micros.Day), SetPoint.Id, 4);
        foreach (int hour in Enumerable.Range(0, Hours).Where(hour => hour / 24 != 2))
        {
            samples.Add(HourAt(hour), Up.Id, 1);
            samples.Add(HourAt(hour), Valve.Id, 1);
            samples.Add(HourAt(hour) + Micros.Second, Valve.Id, 0);
        }

        SensorEvent[] events =
        [
            new Gap(Up.Id, HourAt(48), HourAt(72), "the gateway was down").ToRow(),
            new(HourAt(80), SetPoint.Id, EventKinds.Bad, 0, "BadSensorFailure"),
        ];
        await using IMonitoringWriter writer = await database.OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync([Valve, SetPoint, Up], default);
        await writer.WriteAsync(new DeliveryKey("samples", 0, samples.Count), samples, default);
        await writer.WriteAsync(new DeliveryKey("events", 0, events.Length), events, default);
        await using IHistoryTables history = await database.OpenHistoryAsync(toWrite: true, default);
        await history.CreateSummariesAsync(default);
    }
}
