namespace SciTS.OpcUa.Tests;

/// <summary>Limits, missing nodes and missing services.</summary>
public sealed class ServerHabitTests : SourceTest
{
    [Theory]
    [InlineData]
    [InlineData("--hide-limits")]
    public async Task It_stays_within_limits_whether_or_not_they_are_advertised(params string[] options)
    {
        Plant plant =
            await StartPlantAsync(["--load", "40", "--rate", "20", "--max-operations", "3", "--max-items", "7", .. options]);
        for (int run = 0; run < 2; run++)
        {
            Start(plant.Endpoint);
            await FreshValuesAsync(40);
            Assert.Equal((40, 0), (Status.Sensors, Status.FailedSensors));
            await StopAsync();
            await Task.Delay(300);
        }

        AssertNothingMissing(40);
        Assert.NotEqual(0, Status[SourceCounter.Backfilled]);
    }

    [Fact]
    public async Task A_missing_node_stops_no_other_and_is_tried_until_it_appears()
    {
        Plant plant = await StartPlantAsync([.. Load, "--oddities"]);
        Start(plant.Endpoint, $"""
            <Sensor Name='late' Node='nsu={Plant.Namespace};s=Oddities.Late'/>
            <Sensor Name='never' Node='nsu={Plant.Namespace};s=Never'/>
            <Sensor Name='folder' Node='i=85'/>
            <Sensor Name='foreign' Node='nsu=urn:elsewhere;i=1'/>
            {AllLoad}
            """);
        await UntilAsync(() => Outlet.SamplesOf("late") is [(_, 9)] && Status.Sensors >= 5);
        await FreshValuesAsync();

        Assert.Null(Status.Problem);
        Assert.Equal((5, 3), (Status.Sensors, Status.FailedSensors));
        Assert.Contains("never: The server has no such node (BadNodeIdUnknown)", Outlet.Log);
        Assert.Contains("foreign: The server has no namespace urn:elsewhere", Outlet.Log);
        AssertNothingMissing();
    }

    [Fact]
    public async Task A_path_that_matches_nothing_is_browsed_until_it_does()
    {
        Start((await StartPlantAsync("--oddities")).Endpoint, "<Browse Path='Objects/*/La?e'/>");
        await UntilAsync(() => Outlet.SamplesOf("plant.Oddities.Late") is [(_, 9)] && Status.Problem is null);
    }

    [Fact]
    public async Task A_name_that_another_source_has_is_left_to_it()
    {
        Outlet.Announce(new SensorInfo(SensorInfo.IdOf("plant.Load.S3"), "plant.Load.S3", "other"));
        Start((await StartPlantAsync(Load)).Endpoint);
        await FreshValuesAsync(3);

        Assert.Empty(Outlet.SamplesOf("plant.Load.S3"));
        Assert.Contains("plant.Load.S3: other has that name.", Outlet.Log);
    }

    [Fact]
    public async Task It_keeps_the_configured_address_whatever_the_server_advertises()
    {
        Start((await StartPlantAsync([.. Load, "--advertise", Loopback(FreePort.Next())])).Endpoint);
        await FreshValuesAsync();
        Assert.DoesNotContain("error", Outlet.Log);
    }

    [Fact]
    public async Task Queues_are_sized_from_the_revised_interval()
    {
        // It asks for one value a minute, and the plant samples every change.
        Start((await StartPlantAsync([.. Load, "--no-history"])).Endpoint, "<Browse Path='Objects/Load' Interval='1m'/>");
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.Equal(0, Status[SourceCounter.Overflows]);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task What_overflows_a_short_queue_is_counted_and_repaired_or_recorded(bool history)
    {
        Start(
            (await StartPlantAsync(LoadWith(history))).Endpoint, "<Browse Path='Objects/Load' Interval='500ms' QueueSize='2'/>");
        await UntilAsync(() => Status[SourceCounter.Overflows] >= 12 && Outlet.SamplesOf("plant.Load.S3").Length > 4);
        await StopAsync();

        Assert.Equal(!history, AssertGapsCoverWhatIsMissing() > 0);
        Assert.Equal(!history, Outlet.Gaps.Length > 0);
    }

    [Fact]
    public async Task A_queue_of_one_that_hides_changes_is_warned_of()
    {
        Start((await StartPlantAsync(Load)).Endpoint, "<Browse Path='Objects/Load' QueueSize='1'/>");
        await LogsAsync("and 1 more: The queue on the server holds one value");
    }

    [Fact]
    public async Task A_deadband_leaves_out_small_changes_and_does_not_stop_a_string()
    {
        // A tick adds 2^20, so every fourth gets past.
        Plant plant = await StartPlantAsync([.. Load, "--oddities"]);
        Start(plant.Endpoint, AllLoad + "<Browse Path='Objects/Oddities/String'/>", $"Security='None' Deadband='{7 << 19}'");
        await UntilAsync(() => Outlet.SamplesOf("plant.Load.S1").Length > 4 && Outlet.EventsOf("plant.Oddities.String") is [_]);

        (long Time, double Value)[] samples = Outlet.SamplesOf("plant.Load.S1");
        Assert.All(samples.Zip(samples.Skip(1)), pair => Assert.Equal(4 * Period, pair.Second.Time - pair.First.Time));
    }

    [Fact]
    public async Task A_server_without_subscriptions_can_be_polled()
    {
        Plant plant = await StartPlantAsync([.. Load, "--no-subscriptions", "--oddities", "--max-operations", "3"]);
        Assert.Contains("set Mode=\"poll\"", (await CheckAsync(plant.Endpoint)).Message);
        Start(plant.Endpoint, AllLoad + "<Browse Path='Objects/Oddities/NoSourceTime'/>",
            "Security='None' Mode='poll' Interval='20ms'");
        await FreshValuesAsync();
        await UntilAsync(() => Outlet.SamplesOf("plant.Load.S2").Length > 10);

        Assert.All(
            Outlet.SamplesOf("plant.Load.S2"), sample => Assert.Equal(Plant.LoadValue(2, sample.Time, Period), sample.Value));
        Assert.Equal(5, Assert.Single(Outlet.SamplesOf("plant.Oddities.NoSourceTime")).Value);
    }

    [Fact]
    public async Task Polls_that_were_missed_are_a_gap()
    {
        Start((await StartPlantAsync([.. Load, "--no-history"])).Endpoint, attributes: "Security='None' Mode='poll'");
        await FreshValuesAsync();
        Outlet.Room = Task.Delay(3_000);
        await Outlet.Room;
        await FreshValuesAsync();

        Assert.Equal(4, Outlet.Gaps.Where(gap => EndOf(gap) - gap.Time > Micros.Second).DistinctBy(gap => gap.Sensor).Count());
    }
}
