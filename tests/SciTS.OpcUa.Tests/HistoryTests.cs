namespace SciTS.OpcUa.Tests;

/// <summary>What happens to the time in which the gateway was not running.</summary>
public sealed class HistoryTests : SourceTest
{
    [Fact]
    public async Task A_pause_is_filled_with_nothing_missing_or_doubled()
    {
        Plant plant = await StartPlantAsync([.. Load, .. OldHistory(), "--history-page", "7"]);
        long started = Micros.Now;
        await RunTwiceAsync(plant);

        AssertNothingMissing();
        Assert.InRange(Status[SourceCounter.Backfilled], 4 * 19, long.MaxValue);
        // New sensors got none of the hour that the server has.
        Assert.InRange(Outlet.SamplesOf("plant.Load.S0")[0].Time, started - (10 * Micros.Second), long.MaxValue);
    }

    [Theory]
    [InlineData(false, "", "the server keeps no history")]
    [InlineData(true, "History='false'", "history is turned off")]
    public async Task A_pause_without_history_is_one_gap_of_the_source(bool history, string attribute, string reason)
    {
        await RunTwiceAsync(await StartPlantAsync(LoadWith(history)), attribute);

        SensorEvent gap = Assert.Single(Outlet.Gaps);
        Assert.Equal((Outlet.OwnSensor, reason), (gap.Sensor, gap.Text.Split(' ', 2)[1]));
        Assert.InRange(AssertGapsCoverWhatIsMissing(), 4 * 19, long.MaxValue);
        Assert.Equal(1, Status[SourceCounter.Gaps]);
    }

    [Fact]
    public async Task History_that_does_not_reach_back_gives_what_it_has_and_a_gap_for_each_sensor()
    {
        long since = Micros.Bucket(Micros.Now - Micros.Minute, Micros.Second), last = since - Micros.Minute;
        Plant plant = await StartPlantAsync([.. Load, "--history-since", $"{since / Micros.Second}"]);
        RememberAll(last);
        Start(plant.Endpoint);
        await FreshValuesAsync();

        Assert.Equal(Outlet.Catalog.Select(sensor => sensor.Id).Order(), Outlet.Gaps.Select(gap => gap.Sensor).Order());
        Assert.All(Outlet.Gaps, gap => Assert.Equal((last, since), (gap.Time, EndOf(gap))));
        Assert.Equal(4 * ((Micros.Minute / Period) - 1), AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task A_sensor_without_history_gets_its_own_gap_while_the_others_are_filled()
    {
        Plant plant = await StartPlantAsync([.. Load, .. OldHistory(), "--oddities"]);
        long last = Micros.Bucket(Micros.Now - Micros.Minute, Period);
        RememberAll(last);
        Outlet.Remember("plant.Oddities.Double", last, 7);
        Start(plant.Endpoint, AllLoad + "<Browse Path='Objects/Oddities/Double'/>");
        await FreshValuesAsync();

        Assert.Equal((SensorInfo.IdOf("plant.Oddities.Double"), last), (Assert.Single(Outlet.Gaps).Sensor, Outlet.Gaps[0].Time));
        Assert.Equal(0, AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task Long_holes_of_unlike_lengths_are_filled_in_pages_while_live_values_are_shed()
    {
        Plant plant = await StartPlantAsync([.. Load, .. OldHistory(), "--history-page", "40"]);
        long now = Micros.Bucket(Micros.Now, Period);
        Array.ForEach([0, 1, 2, 3], index => Remember(index, now - ((1 + (index * 15)) * Micros.Minute)));
        Start(Settings(plant.Endpoint) with { MostHeld = 10 });
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.InRange(Outlet.LargestCall, 1, 2_000);
    }

    [Fact]
    public async Task A_gateway_that_is_killed_at_any_call_loses_and_doubles_nothing()
    {
        Plant plant = await StartPlantAsync([.. Load, .. OldHistory(), "--history-page", "30"]);
        RememberAll(Micros.Bucket(Micros.Now - (15 * Micros.Second), Period));
        var random = new Random(4);
        for (int life = 0; life < 10; life++)
        {
            Outlet.CallsUntilCrash = random.Next(6);
            Start(plant.Endpoint);
            await UntilAsync(() => Outlet.CallsUntilCrash < 0);
            await StopAsync();
        }

        Outlet.CallsUntilCrash = long.MaxValue;
        Start(plant.Endpoint);
        await FreshValuesAsync();
        AssertNothingMissing();
    }

    [Theory]
    [InlineData(0x8002_0000, 2)] // BadInternalError
    [InlineData(0x80B9_0000, 3)] // BadResponseTooLarge
    [InlineData(0x80D8_0000, 1)] // BadBoundNotSupported
    public async Task A_history_read_that_is_refused_is_tried_again(uint refusal, int times)
    {
        await FillThroughAsync(refusal, times);
        AssertNothingMissing();
    }

    [Fact]
    public async Task History_that_keeps_failing_becomes_a_gap_with_the_reason()
    {
        await FillThroughAsync(0x8002_0000, int.MaxValue);
        Assert.EndsWith("the server gave no history (BadInternalError)", Assert.Single(Outlet.Gaps).Text);
        AssertGapsCoverWhatIsMissing();
    }

    [Fact]
    public async Task A_clock_that_went_back_is_a_gap_and_does_not_silence_the_sensor()
    {
        Plant plant = await StartPlantAsync(Load);
        Remember(0, Micros.Now + (5 * Micros.Minute));
        Start(plant.Endpoint);
        await UntilAsync(() => Outlet.SamplesOf("plant.Load.S0").Length > 3);

        Assert.EndsWith("the sensor's time went backwards", Assert.Single(Outlet.Gaps).Text);
    }

    private void Remember(int index, long time) =>
        Outlet.Remember($"plant.Load.S{index}", time, Plant.LoadValue(index, time, Period));

    private void RememberAll(long time)
    {
        Outlet.HeardUntil = time;
        Array.ForEach([0, 1, 2, 3], index => Remember(index, time));
    }

    private async Task RunTwiceAsync(Plant plant, string attribute = "")
    {
        Start(plant.Endpoint, attributes: $"Security='None' {attribute}");
        await FreshValuesAsync();
        await StopAsync();
        await Task.Delay(1_500);
        Start(plant.Endpoint, attributes: $"Security='None' {attribute}");
        await FreshValuesAsync();
    }

    private async Task FillThroughAsync(uint refusal, int times)
    {
        SpoilingProxy proxy = Own(new SpoilingProxy((await StartPlantAsync([.. Load, .. OldHistory()])).Port));
        proxy.Spoil(SpoilingProxy.HistoryRead, refusal, times);
        RememberAll(Micros.Bucket(Micros.Now - Micros.Minute, Period));
        Start(Loopback(proxy.Port));
        await FreshValuesAsync();
        Assert.Equal(times < int.MaxValue, proxy.IsDone);
    }
}
