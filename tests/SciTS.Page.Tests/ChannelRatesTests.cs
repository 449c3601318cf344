using SciTS.Gateway.Sources;
using SciTS.Web.Spectra;

namespace SciTS.Page.Tests;

[Trait("Suite", "Fast")]
public class ChannelRatesTests
{
    [Fact]
    public void A_channel_that_dies_late_in_a_run_shows_within_ten_seconds()
    {
        var window = new RateWindow();
        ChannelRates rates = window.Add(At(3600, 360_000, 360_000, 360_000, 360_000, 360_000));
        Assert.Equal([100, 100, 100, 100, 100], rates.Rates);

        for (int second = 1; second <= 15; second++)
        {
            double usual = 360_000 + (100 * second);
            double dying = 360_000 + (100 * Math.Min(second, 5));
            rates = window.Add(At(3600 + second, usual, dying, usual + (500 * second), usual, usual - (90 * second)));
        }

        Assert.Equal([100, 0, 600, 100, 10], rates.Rates);
        Assert.Equal((10, 100), (rates.Seconds, rates.Typical));
        Assert.Equal([[1], [2], [4]], [rates.Dead, rates.Noisy, rates.Weak]);
    }

    [Fact]
    public void Neither_a_new_run_nor_a_repeated_reading_bends_the_rates()
    {
        var window = new RateWindow();
        window.Add(At(50, 5000, 5000));
        window.Add(At(51, 5200, 5200));
        Assert.Equal([200, 200], window.Add(At(51, 5200, 5200)).Rates);
        Assert.Equal([30, 40], window.Add(At(2, 60, 80)).Rates);
        Assert.Equal([1, 2], window.Add(At(10, 10, 20)).Rates);
        Assert.Equal([0, 0], window.Add(At(0, 0, 0)).Rates);
    }

    [Fact]
    public void Most_channels_may_be_the_dead_ones() =>
        Assert.Equal([0, 1, 2], ChannelRates.Between(null, At(1, 0, 0, 0, 50)).Dead);

    [Fact]
    public void At_a_low_rate_only_the_whole_run_can_show_a_dead_channel()
    {
        ChannelRates rates = ChannelRates.Between(At(100, 40, 0, 40, 40), At(110, 43, 0, 40, 45));
        Assert.False(rates.CanJudge);
        Assert.Equal([1], rates.Dead);
    }

    [Theory]
    [InlineData(0.1)]
    [InlineData(3)]
    [InlineData(25)]
    [InlineData(300)]
    public void Chance_alone_singles_out_no_channel(double eventsEach)
    {
        var random = new Random(1);
        double[] counts = new double[3486];
        for (int drawn = 0; drawn < eventsEach * counts.Length; drawn++)
        {
            counts[random.Next(counts.Length)]++;
        }

        ChannelRates rates = ChannelRates.Between(null, At(10, counts));
        Assert.Empty(rates.Dead.Concat(rates.Weak).Concat(rates.Noisy));
    }

    private static Spectrum At(double seconds, params double[] counts) => new(seconds, counts, 1, [], []);
}
