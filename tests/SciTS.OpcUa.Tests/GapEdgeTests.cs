namespace SciTS.OpcUa.Tests;

/// <summary>A message vouches only for the time at which the server sent it.</summary>
public sealed class GapEdgeTests : SourceTest
{
    private static readonly TimeSpan Delay = TimeSpan.FromSeconds(4);

    [Theory]
    [InlineData("subscribe", SpoilingProxy.Publish)]
    [InlineData("poll", SpoilingProxy.Read)]
    public async Task An_answer_that_the_network_held_back_does_not_shorten_the_gap(string mode, ushort answer)
    {
        Plant plant = await StartPlantAsync(LoadWith(history: false));
        SpoilingProxy proxy = Own(new SpoilingProxy(plant.Port));
        Start(Loopback(proxy.Port), attributes: $"Security='None' Mode='{mode}'");
        await FreshValuesAsync();
        await proxy.DelayOneAndBreakAsync(answer, Delay);
        await UntilAsync(() => !Status.IsUp);
        await plant.RestartAsync(LoadWith(history: false));
        proxy.Mend();
        await FreshValuesAsync();

        // Polling skips a tick now and then, and that is no gap.
        Assert.NotEqual(0, AssertGapsFitHoles("plant.Load.S0", mode == "poll" ? 2 * Micros.Second : Period));
    }

    [Fact]
    public async Task Messages_that_waited_for_a_frozen_child_do_not_shorten_the_gap()
    {
        Plant plant = await StartPlantAsync(LoadWith(history: false));
        Start(plant.Endpoint);
        await FreshValuesAsync();
        await SignalAsync("-STOP", Children[^1]);
        await Task.Delay(Delay);
        await plant.RestartAsync(LoadWith(history: false));
        await SignalAsync("-CONT", Children[^1]);
        await FreshValuesAsync();

        Assert.NotEqual(0, AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task A_gateway_that_is_killed_just_after_a_stall_starts_the_gap_at_its_last_values()
    {
        Plant plant = await StartPlantAsync(LoadWith(history: false));
        Start(plant.Endpoint);
        await FreshValuesAsync();
        await SignalAsync("-STOP", Children[^1]);
        await Task.Delay(Delay);
        Outlet.CallsUntilCrash = 2;
        await SignalAsync("-CONT", Children[^1]);
        await UntilAsync(() => Outlet.CallsUntilCrash < 0);
        await StopAsync();
        Outlet.CallsUntilCrash = long.MaxValue;
        Start(plant.Endpoint);
        await FreshValuesAsync();

        Assert.NotEqual(0, AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task A_stored_time_from_2150_neither_becomes_a_gap_nor_stops_the_backfill()
    {
        Plant plant = await StartPlantAsync([.. Load, .. OldHistory()]);
        long heard = Micros.Bucket(Micros.Now - Micros.Minute, Period);
        Outlet.HeardUntil = heard;
        Outlet.Remember("plant.Load.S0", Micros.FromUtc(new DateTime(2150, 1, 1, 0, 0, 0, DateTimeKind.Utc)), 1);
        Start(plant.Endpoint);
        await FreshValuesAsync();

        Assert.Empty(Outlet.Gaps);
        Assert.Equal(heard + Period, Outlet.SamplesOf("plant.Load.S0")[1].Time);
    }

    [Fact]
    public async Task A_sensor_that_left_the_config_is_not_failed_and_the_time_without_it_is_a_gap()
    {
        Plant plant = await StartPlantAsync(LoadWith(history: false));
        foreach (string path in (string[])["Objects/Load", "Objects/Load/S0", "Objects/Load"])
        {
            await StopAsync();
            Start(plant.Endpoint, $"<Browse Path='{path}' Interval='50ms'/>");
            await FreshValuesAsync(1);
            Assert.Equal(0, Status.FailedSensors);
        }

        await FreshValuesAsync();
        Assert.NotEqual(0, AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task A_past_period_has_a_gap_where_the_history_begins_too_late()
    {
        long since = Micros.Bucket(Micros.Now - (20 * Micros.Second), Micros.Second);
        Plant plant = await StartPlantAsync([.. Load, "--history-since", $"{since / Micros.Second}"]);
        var period = new TimeRange(since - Micros.Minute, Micros.Bucket(Micros.Now + Micros.Second, Period));
        await ReadHistoryAsync(plant.Endpoint, AllLoad, period);

        Assert.Equal(0, AssertGapsCoverWhatIsMissing());
        Assert.Equal((since, period.To), (Outlet.SamplesOf("plant.Load.S3")[0].Time, Outlet.SamplesOf("plant.Load.S3")[^1].Time));
        Assert.Equal(Enumerable.Repeat((period.From, since), 4), Outlet.Gaps.Select(gap => (gap.Time, EndOf(gap))));
    }

    [Fact]
    public async Task A_past_period_without_any_history_is_one_gap_of_the_source()
    {
        var period = new TimeRange(Micros.Now - Micros.Minute, Micros.Now);
        await ReadHistoryAsync((await StartPlantAsync(LoadWith(history: false))).Endpoint, AllLoad, period);

        SensorEvent gap = Assert.Single(Outlet.Gaps);
        Assert.Equal((Outlet.OwnSensor, period.From, period.To), (gap.Sensor, gap.Time, EndOf(gap)));
    }

    private static async Task SignalAsync(string signal, int process)
    {
        using var kill = new ChildProcess("sh", ["-c", $"kill {signal} {process}"]);
        (await kill.FinishAsync()).Expect(0);
    }
}
