namespace SciTS.OpcUa.Tests.Peers;

/// <summary>Servers whose own clock is off, and with it every time that they give.</summary>
public sealed class WrongClockTests : RigTest
{
    [Theory]
    [InlineData(-3_600, "60 min behind")]
    [InlineData(300, "5 min ahead")]
    public async Task Its_times_stay_with_a_warning_and_a_gap_lies_where_the_missing_values_would(long seconds, string offset)
    {
        await RunTwiceAsync(seconds);

        await LogsAsync($"The server's clock is {offset}");
        Assert.NotEqual(0, AssertTicksAreStoredOrInGaps(Inlet));
        Assert.Equal(0, AssertTicksAreStoredOrInGaps(Level));
    }

    [Fact]
    public async Task Times_far_in_the_future_give_way_to_the_gateways_and_no_history_is_read_by_them()
    {
        long started = Micros.Now;
        await RunTwiceAsync(3_600);

        await LogsAsync("The server's clock is 60 min ahead, so the gateway's time is stored.");
        Assert.All(Outlet.SamplesOf(Level), sample => Assert.InRange(sample.Time, started, Micros.Now));
        Assert.Equal(0, Status[SourceCounter.Backfilled]);
        SensorEvent gap = Assert.Single(Outlet.Gaps);
        Assert.InRange(EndOf(gap) - gap.Time, Micros.Second, Micros.Now - started);
    }

    private async Task RunTwiceAsync(long secondsAhead)
    {
        Rig rig = Own(new RigWithWrongClock(secondsAhead));
        await rig.InitializeAsync();
        for (int run = 0; run < 2; run++)
        {
            await PauseAsync(run * 1.5);
            Start(rig.Endpoint, Browse("Rig/Inlet", "Kept"));
            await MoreValuesAsync(Inlet, Level);
        }
    }
}
