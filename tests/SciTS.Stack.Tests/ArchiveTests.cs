namespace SciTS.Stack.Tests;

/// <summary>The dashboards on data whose right picture is known to the point.</summary>
public sealed class ArchiveTests(PlantedHistory archive) : IClassFixture<PlantedHistory>
{
    public static TheoryData<string> Servers { get; } = [.. DataSource.Servers, "clickhouse-cluster"];

    [Theory]
    [MemberData(nameof(Servers))]
    public async Task The_band_has_each_intervals_extremes_and_nothing_where_the_value_was_bad_or_missed(string server)
    {
        Dashboard slow = await OpenValveAsync(server);
        Dictionary<string, Point[]> band = await slow.LinesAsync("${sensor}");

        // InfluxQL weighs the three samples alike. In SQL, the last is a step of its own.
        double mean = server == "influxdb" ? 1 / 3.0 : 0.5;
        Assert.Equal((0, mean, 1), (At(band["Min"], 102), At(band["Mean"], 102), At(band["Max"], 102)));
        Assert.All(band.Values, line => Assert.Equal([null, 1, null], new[] { 250, 300, 450 }.Select(time => At(line, time))));
        Assert.Equal(0, await slow.NumberAsync("Last good value ${sensor_unit:csv}"));
        Dictionary<string, Point[]> quality = await slow.LinesAsync("Gaps and bad quality");
        Assert.Equal(
            [("Gap", 400), ("Bad", 200)], quality.Select(kind => (kind.Key, PlantedHistory.SecondsOf(kind.Value.Single()))));

        Dictionary<string, Point[]> outside = await slow.LinesAsync("Outside ${low} to ${high}");
        Assert.Equal([0.5, null], new[] { 300, 250 }.Select(time => At(outside["Too high"], time)));
        Assert.Equal(0.25, At(outside["Too low"], 102));

        Dictionary<string, Point[]> both = await slow.LinesAsync("Both sensors");
        Assert.Equal([null, 7, null], new[] { 10, 20, 260 }.Select(time => At(both["other"], time)));
        Assert.Equal([null, 1], new[] { 210, 300 }.Select(time => At(both["sensor"], time)));
        Point[] difference = (await slow.LinesAsync("Other minus sensor"))["Difference"];
        Assert.Equal([(server == "influxdb" ? 8.5 : 9) - mean, null], new[] { 102, 210 }.Select(time => At(difference, time)));
    }

    [Theory]
    [InlineData("clickhouse")]
    [InlineData("clickhouse-cluster")]
    [InlineData("timescale")]
    [InlineData("postgres")]
    public async Task In_sql_a_constant_value_holds_from_long_ago_and_after_a_gap_until_its_source_goes_down(string server)
    {
        Dashboard slow = await OpenValveAsync(server);
        Dictionary<string, Point[]> both = await slow.LinesAsync("Both sensors");

        Assert.Equal([1, 0, null, 1, null, 0], new[] { 0, 150, 250, 350, 450, 520 }.Select(time => At(both["sensor"], time)));
        Assert.Equal([5, null, 5], new[] { 350, 450, 520 }.Select(time => At(both["other"], time)));
        Assert.Equal(550, PlantedHistory.SecondsOf(both["sensor"][^1]));
        Point[] difference = (await slow.LinesAsync("Other minus sensor"))["Difference"];
        Assert.Equal([6, 9, 4, null, 5], new[] { 50, 150, 350, 450, 520 }.Select(time => At(difference, time)));

        foreach ((int from, double? expected) in new (int, double?)[] { (150, 0), (250, null), (450, null), (540, 0) })
        {
            await slow.ZoomAsync(
                PlantedHistory.Window.From + (from * 1000), PlantedHistory.Window.From + ((from + 20) * 1000), interval: 10);
            Assert.Equal(
                [expected], (await slow.LinesAsync("${sensor}"))["Mean"].Select(point => (double?)point.Value).Distinct());
        }
    }

    /// <summary>InfluxDB takes too long over so many, and would hold up the other tests' writes.</summary>
    [Theory]
    [InlineData("clickhouse")]
    [InlineData("postgres")]
    public async Task Any_of_100000_sensors_can_be_found(string server)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(server);
        await using DataSource source = await DataSource.OpenAsync(database);
        await using (IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(database.Url, ".")
            .OpenMonitoringWriterAsync(default))
        {
            await writer.RegisterAsync(
                [.. Enumerable.Range(0, 100_000).Select(index => PlantedHistory.Info($"plc.Load.S{index}", "V"))], default);
        }

        Dashboard slow = await Dashboard.OpenAsync(
            source, "slow-control", PlantedHistory.Window, ("sensor_search", "load.s9999"), ("sensor", "plc.Load.S99999"));

        Assert.Equal((11, 500), (slow.Options["sensor"].Length, slow.Options["other"].Length));
        Assert.Equal(["V"], slow.Options["sensor_unit"]);
    }

    [Theory]
    [MemberData(nameof(Servers))]
    public async Task A_name_stays_text(string server)
    {
        Dashboard slow = await OpenAsync(server, "slow-control", ("sensor_search", PlantedHistory.Hostile));

        Assert.Equal([PlantedHistory.Hostile], slow.Options["sensor"]);
        Assert.Equal(["<b>'"], slow.Options["sensor_unit"]);
        Assert.Equal(42, At((await slow.LinesAsync("${sensor}"))["Mean"], 10));
        Assert.Equal(["alarm"], (await slow.LinesAsync("Alarm periods"))["High"].Select(point => point.Value));

        Frame standing = (await slow.ShowAsync("Standing alarms")).Single();
        Assert.Equal(
            [(PlantedHistory.Hostile, "high at 42"), ("plc.level", "high at 7")], standing["name"].Zip(standing["text"]).Order());
    }

    [Theory]
    [MemberData(nameof(Servers))]
    public async Task Rates_and_losses_survive_a_restart_of_their_counters(string server)
    {
        Dashboard daq = await OpenAsync(server, "daq-health", ("receiver", PlantedHistory.Receiver));

        // InfluxQL cannot see the 4 that were counted between the restart and the first reading.
        Point[] lost = (await daq.LinesAsync("Loss by cause"))["Ring full"];
        Assert.Equal([30, server == "influxdb" ? 5 : 9, null], new[] { 0, 10, 20 }.Select(time => At(lost, time)));
        Point[] rate = (await daq.LinesAsync("Packets and events"))["Packets"];
        Assert.Equal([50, 50, null, 50], new[] { 0, 10, 20, 30 }.Select(time => At(rate, time)));
        Assert.Equal(20, At((await daq.LinesAsync("Balance between queues")).Values.Single(), 0));
    }

    [Fact]
    public async Task The_influxdb_rules_say_when_they_overlook_a_source() =>
        Assert.Single(await AlertRule.Of(archive.Servers.Sources["influxdb"], "The alert rules overlook a sensor")
            .FiringAsync(PlantedHistory.Window.To));

    /// <summary>What a line of steps shows at that time.</summary>
    private static double? At(Point[] line, int seconds) =>
        (double?)line.LastOrDefault(point => PlantedHistory.SecondsOf(point) <= seconds)?.Value;

    private Task<Dashboard> OpenValveAsync(string server) =>
        OpenAsync(
            server, "slow-control", ("sensor_search", "VALVE"), ("other_search", "plc.level"), ("low", "-0.25"), ("high", "0.5"));

    private Task<Dashboard> OpenAsync(string server, string name, params (string, string)[] choices) =>
        Dashboard.OpenAsync(archive.Servers.Sources[server], name, PlantedHistory.Window, choices);
}
