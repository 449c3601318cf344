using SciTS.Cli.Serving;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Intake;
using SciTS.Gateway.Tests;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>Alarms on a real spool. A StaleAfter of 0 lets the next commit stand for the passing of time.</summary>
[Trait("Suite", "Fast")]
public sealed class AlarmTests : IDisposable
{
    private static readonly SensorInfo Plate = new(1, "plate", "plant", Unit: "K");
    private static readonly AlarmLimits Band = new(Low: 2, High: 5, Hysteresis: 0.5);

    private readonly TestSpool spool = new();

    public void Dispose() => spool.Dispose();

    [Fact]
    public void An_alarm_has_the_time_of_its_value_and_clears_only_past_the_hysteresis()
    {
        Watch(Band);
        double[] values = [5, 5.0000001, 4.9, 5.2, 4.5, 2, 1.9, 2.4, 6];
        spool.Publish([.. values.Select((value, i) => (100L + i, Plate.Id, value))]);

        Assert.Equal(
            [
                (101, "alarm", "high at 5.0000001 K, above 5 K"), (104, "clear", "high ended at 4.5 K"),
                (106, "alarm", "low at 1.9 K, below 2 K"), (108, "clear", "low ended at 6 K"),
                (108, "alarm", "high at 6 K, above 5 K"),
            ],
            Events().Select(row => ((int)row.Time, row.Kind, row.Text)));
        Assert.Equal(1, Standing());
    }

    [Fact]
    public void A_crash_neither_repeats_an_alarm_nor_forgets_it()
    {
        Watch(Band);
        spool.Publish((10, 1, 6));
        spool.Intake.Commit(checkpoint: false);
        spool.Publish((20, 1, 3));
        spool.Restart();
        Assert.Equal((1, 10), (Standing(), spool.Intake.LastTimeOf(1)));

        Watch(Band);
        spool.Publish((10, 1, 6), (15, 1, 7), (20, 1, 3));
        Assert.Equal([(10, "alarm"), (20, "clear")], Events().Select(row => ((int)row.Time, row.Kind)));
        spool.Restart();
        Assert.Equal(0, Standing());
    }

    [Fact]
    public void New_limits_apply_to_a_constant_value_from_now_on_and_leave_its_last_time_alone()
    {
        Watch(Band);
        spool.Publish((10, 1, 4));
        Assert.Empty(Events());
        long before = Micros.Now;
        spool.Restart();
        Watch(new AlarmLimits(High: 3));
        spool.Publish((10, 1, 4));

        Assert.InRange(Assert.Single(Events(checkpoint: false)).Time, before, Micros.Now);
        spool.Restart();
        Assert.Equal(10, spool.Intake.LastTimeOf(1));
    }

    [Theory]
    [InlineData("limit")]
    [InlineData("sensor")]
    [InlineData("source")]
    public void An_alarm_is_cleared_when_something_of_it_leaves_the_config(string gone)
    {
        Watch(Band);
        spool.Publish((10, 1, 6));
        Assert.Single(Events());
        spool.HasSource = gone != "source";
        spool.Restart();
        if (gone == "limit")
        {
            Watch(AlarmLimits.None);
        }
        else if (gone == "sensor")
        {
            Assert.Empty(Events());
            spool.Source.Up("It has named its sensors.");
        }

        Assert.Equal(["clear high ended: it is no longer watched"], Texts());
    }

    [Fact]
    public void A_constant_value_is_stale_only_while_its_connection_is_gone()
    {
        Watch(new AlarmLimits(High: 5, StaleAfter: 0));
        spool.Publish((10, 1, 6));
        Assert.Equal(["alarm high at 6 K, above 5 K"], Texts());
        Assert.Empty(Texts());

        spool.Source.Down("The cable is pulled.");
        Assert.Equal(["alarm stale for 0s: its source is down"], Texts());
        spool.Restart();
        Watch(new AlarmLimits(High: 5, StaleAfter: 0));
        Assert.Empty(Texts());
        spool.Publish((10, 1, 6));
        Assert.Equal(["clear stale ended: a good value has come"], Texts());

        spool.Source.Down("It restarts, and comes back without the sensor.");
        spool.Source.Up("");
        Assert.Equal(["alarm stale for 0s: the server gives no value"], Texts());
        Assert.Equal(2, Standing());
    }

    [Fact]
    public void Bad_quality_is_stale_if_it_is_the_last_word_and_lasts()
    {
        Watch(new AlarmLimits(StaleAfter: 0));
        spool.Publish([(20, 1, 1)], [new SensorEvent(10, 1, EventKinds.Bad, 0x80000000, "Bad")]);
        Assert.Empty(Texts());
        spool.Publish([(30, 1, 1)], [new SensorEvent(40, 1, EventKinds.Uncertain, 0x40000000, "1")]);
        Assert.Equal(["alarm stale for 0s: its value is not good"], Texts());
        spool.Publish([], [new SensorEvent(50, 1, EventKinds.Text, 0, "Off")]);
        Assert.Equal(["clear stale ended: a good value has come"], Texts());

        Watch(new AlarmLimits(StaleAfter: Micros.Hour));
        spool.Publish([], [new SensorEvent(60, 1, EventKinds.Bad, 0x80000000, "Bad")]);
        Assert.Empty(Texts());
    }

    [Fact]
    public void A_wild_clock_puts_no_event_out_of_order_or_into_the_future()
    {
        Watch(Band);
        spool.Publish((Micros.MaxTime - 1, 1, 6), (10, 1, 3));
        SensorEvent[] events = Events();
        Assert.Equal([("alarm", events[0].Time), ("clear", events[0].Time + 1)], events.Select(row => (row.Kind, row.Time)));
        Assert.InRange(events[0].Time, 10, Micros.Now);
    }

    [Theory]
    [InlineData("Low='5' High='2'", "Low=\"5\": It is above High")]
    [InlineData("Low='2' High='5' Hysteresis='4'", "No value between Low and High")]
    [InlineData("Hysteresis='1'", "Add Low or High")]
    [InlineData("High='5' Hysteresis='-1'", "without a sign")]
    [InlineData("High='4,5'", "with a decimal point")]
    [InlineData("High='5' HighHigh='4'", "HighHigh=\"4\": It is below High")]
    [InlineData("LowLow='5' HighHigh='4'", "It is above HighHigh")]
    [InlineData("StaleAfter='1m' Delay='5s'", "Add Low, High or MaxRate")]
    [InlineData("Guidance='Run.'", "It applies to an alarm")]
    [InlineData("MaxRate='0.5'", "such as 0.5/min")]
    [InlineData("MaxRate='-1/s'", "above 0")]
    [InlineData("High='5' Severity='mayor'", "Major")]
    [InlineData("StaleAfter='30'", "a number with a unit")]
    public void Limits_that_cannot_work_are_refused_with_their_line(string limits, string expected)
    {
        using var folder = new TempFolder();
        string path = folder.Write("gateway.xml", $"""
            <Gateway><Database Url='duckdb:x'/><OpcUa Name='plant' Endpoint='opc.tcp://127.0.0.1:4840' Security='None'>
            <Browse Path='Objects' {limits}/></OpcUa></Gateway>
            """);
        string mistake = Assert.Single(
            Assert.Throws<BadInputException>(() => GatewayService.ReadConfig(path)).Mistakes);
        Assert.Contains(":2: ", mistake);
        Assert.Contains(expected, mistake);
    }

    private void Watch(AlarmLimits limits) =>
        new SourceOutlet(new ScriptedSource(), spool.Source, ownSensor: 0, spool.Intake, spool.Clock).Announce(Plate, limits);

    private int Standing() => spool.Intake.WithAlarms(board => board.Count);

    private SensorEvent[] Events(bool checkpoint = true)
    {
        spool.Intake.Commit(checkpoint);
        return [.. spool.Drain().Events.Where(row => row.Kind is "alarm" or "clear")];
    }

    private IEnumerable<string> Texts() => Events().Select(row => $"{row.Kind} {row.Text}");
}
