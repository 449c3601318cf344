using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Health;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

[Trait("Suite", "Fast")]
public class ConditionTests
{
    [Fact]
    public void Each_level_is_an_alarm_of_its_own_and_the_outer_ones_are_major()
    {
        using var rig = new AlarmRig(new AlarmLimits(Low: 2, High: 5) { LowLow = 1, HighHigh = 6, Guidance = "Check the flow." });
        rig.Send(99);
        Assert.Equal(["0 alarm high at 99 K, above 5 K", "0 alarm highhigh at 99 K, above 6 K"], rig.Events());
        Assert.Equal(
            [(Severity.Major, 99, 6, "Check the flow."), (Severity.Minor, 99.0, 5.0, "Check the flow.")],
            rig.List.ByUrgency().Select(alarm => (alarm.Severity, alarm.Value ?? 0, alarm.Limit ?? 0, alarm.Guidance ?? "")));

        rig.Wait(1);
        rig.Send(0.5);
        Assert.Equal(
            [
                "1 clear high ended at 0.5 K", "1 clear highhigh ended at 0.5 K",
                "1 alarm low at 0.5 K, below 2 K", "1 alarm lowlow at 0.5 K, below 1 K",
            ],
            rig.Events());
    }

    [Fact]
    public void A_delay_ends_by_the_clock_for_a_quiet_sensor_and_by_the_values_times_for_history()
    {
        using var rig = new AlarmRig(new AlarmLimits(High: 5) { Delay = 10 * Micros.Second });
        rig.Send(6);
        rig.Wait(9.9);
        Assert.Empty(rig.Events());
        rig.Wait(0.2);
        Assert.Equal(["10 alarm high at 6 K, above 5 K"], rig.Events());

        rig.Wait(1_000);
        foreach ((double time, double value) in new[] { (20, 4), (100, 7), (109, 4), (200, 8), (260.0, 3.0) })
        {
            rig.Send(value, time);
        }

        Assert.Equal(
            ["20 clear high ended at 4 K", "210 alarm high at 8 K, above 5 K", "260 clear high ended at 3 K"], rig.Events());
    }

    [Fact]
    public void A_value_that_does_not_change_is_frozen_whatever_its_times_but_not_during_an_outage()
    {
        using var rig = new AlarmRig(new AlarmLimits { FrozenAfter = Micros.Minute });
        rig.Send(4);
        rig.Wait(50);
        rig.Spool.Source.Down("The cable is pulled.");
        rig.Wait(500);
        rig.Spool.Source.Up("");
        rig.Send(4);
        rig.Wait(59);
        rig.Send(4);
        Assert.Empty(rig.Events());
        rig.Wait(1);
        Assert.Equal(["610 alarm frozen for 1m at 4 K"], rig.Events());

        rig.Crash();
        rig.Send(4);
        rig.Wait(100);
        rig.Send(4.01);
        Assert.Equal(["710 clear frozen ended: its value has changed"], rig.Events());
    }

    [Fact]
    public void The_rate_ignores_noise_and_outages_and_sees_a_ramp_and_a_jump_after_a_quiet_hour()
    {
        using var rig = new AlarmRig(new AlarmLimits { MaxRate = new RateLimit(0.5, Micros.Minute) });
        Ramp(seconds: 120, second => 4 + (0.1 * (second % 2)) + (second * 0.3 / 60));
        rig.Spool.Source.Down("The cable is pulled.");
        rig.Wait(1);
        rig.Spool.Source.Up("");
        rig.Send(10);
        rig.Wait(3_599);
        Assert.Empty(rig.Events());

        rig.Send(9);
        rig.Wait(56);
        Assert.Equal(["3720 alarm rate of 1 K in 1m, above 0.5 K"], rig.Events());
        rig.Wait(4);
        Assert.Equal(["3780 clear rate ended: it changes slowly again"], rig.Events());

        Ramp(seconds: 200, second => 9 + (second * 0.011));
        Assert.Equal(["3826 alarm rate of 0.506 K in 1m, above 0.5 K"], rig.Events());

        void Ramp(int seconds, Func<int, double> valueAt)
        {
            for (int second = 0; second < seconds; second++)
            {
                rig.Send(valueAt(second));
                rig.Wait(1);
            }
        }
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Late_values_do_not_clear_what_a_newer_one_raised(bool afterCrash)
    {
        using var rig = new AlarmRig(new AlarmLimits(High: 5));
        rig.Wait(100);
        rig.Send(6);
        Assert.Single(rig.Events());
        if (afterCrash)
        {
            rig.Crash();
        }

        rig.Send(4, at: 10);
        rig.Send(3, at: 20);
        rig.Wait(3_600);
        rig.Send(2, at: 30);
        Assert.Empty(rig.Events());
        rig.Send(4.5);
        Assert.Equal(["3700 clear high ended at 4.5 K"], rig.Events());
    }

    [Fact]
    public void A_clock_that_was_set_back_clears_its_alarm_after_a_minute()
    {
        using var rig = new AlarmRig(new AlarmLimits(High: 5));
        rig.Send(6);
        for (int second = 0; second <= 70; second += 10)
        {
            rig.Send(4, at: second - 86_400);
            rig.Wait(10);
        }

        Assert.Equal(["0 alarm high at 6 K, above 5 K", "0 clear high ended at 4 K"], rig.Events());
        Assert.Equal(NoticeKind.Ended, rig.Told()[^1].Kind);
    }

    [Fact]
    public void A_source_that_goes_down_is_one_alarm_and_a_sensor_that_stays_stale_is_another()
    {
        using var rig = new AlarmRig(new AlarmLimits(StaleAfter: 5 * Micros.Second));
        var health = new FindingAlarms(rig.List, rig.Spool.Intake.Catalog);
        rig.Send(4);
        rig.Spool.Source.Down("The cable is pulled.");
        var down = new Finding(Level.Unrecorded, "source plant", "down", "The cable is pulled.") { Since = rig.Clock.Now() };
        Pass(9, down with { Kind = "hangs" });
        Assert.Empty(rig.Told());
        Pass(60, down);
        Assert.Equal(
            ["6 alarm stale for 5s: its source is down", "0 finding health of source plant: The cable is pulled."], rig.Events());
        Assert.Equal([(NoticeKind.Began, "scits.hall.health.source-plant-down", Severity.Major)], Told());

        rig.Spool.Source.Up("");
        Pass(11);
        Assert.Equal(
            [
                (NoticeKind.Ended, "scits.hall.health.source-plant-down", Severity.Major),
                (NoticeKind.Began, "plate", Severity.Minor),
            ],
            Told());

        IEnumerable<(NoticeKind, string, Severity)> Told() =>
            rig.Told().Select(notice => (notice.Kind, notice.Alarm.Name, notice.Alarm.Severity));

        void Pass(int seconds, params Finding[] findings)
        {
            for (int second = 0; second < seconds; second++)
            {
                health.Follow("hall", findings, rig.Clock.Now());
                rig.Wait(1);
            }
        }
    }

    [Fact]
    public void A_loss_is_an_alarm_at_once_and_is_not_told_again_after_a_restart()
    {
        using var rig = new AlarmRig(AlarmLimits.None);
        var loss = new Finding(Level.Losing, "daq.Receiver", "Total.Lost.RingFull", "Ring full") { Since = rig.Clock.Now() };
        new FindingAlarms(rig.List, rig.Spool.Intake.Catalog).Follow("hall", [loss], rig.Clock.Now());
        rig.Wait(1);
        Assert.Equal("scits.hall.health.daq-Receiver-Total-Lost-RingFull", Assert.Single(rig.Told()).Alarm.Name);

        rig.Wait(1);
        rig.Crash();
        var health = new FindingAlarms(rig.List, rig.Spool.Intake.Catalog);
        health.Follow("hall", [], rig.Clock.Now());
        rig.Wait(3);
        health.Follow("hall", [loss], rig.Clock.Now());
        rig.Wait(1);
        Assert.Empty(rig.Told());
    }

    [Fact]
    public void The_stored_form_of_an_alarm_and_its_notice_is_read()
    {
        const string Stored = """
            {"Sensor":7,"Condition":4,"Name":"n","Where":"w","Text":"t","Severity":1,"Since":1,"Value":9,"Limit":6,"Guidance":"g",
             "Plotted":7,"ListedAt":2,"Until":3,"Acknowledged":{"User":"a","Time":4},
             "Shelved":{"User":"b","Time":5,"Until":4000000000000000,"Reason":"r"}}
            """;
        using var rig = new AlarmRig(AlarmLimits.None);
        rig.Spool.Execute($"INSERT INTO listed_alarms VALUES (7, 4, '{Stored}'); INSERT INTO notices VALUES (8, 2, '{Stored}');"
            + $"INSERT OR REPLACE INTO receivers VALUES ('{AlarmRig.Receiver}', 0)");
        rig.Crash();

        var alarm = new ListedAlarm(7, AlarmCondition.HighHigh, "n", "w", "t", Severity.Major, Since: 1)
        {
            Value = 9,
            Limit = 6,
            Guidance = "g",
            Plotted = 7,
            ListedAt = 2,
            Until = 3,
            Acknowledged = new("a", 4),
            Shelved = new("b", 5, 4_000_000_000_000_000, "r"),
        };
        Assert.Equal([alarm], rig.List.All());
        Assert.Equal([new Notice(8, NoticeKind.Shelved, alarm)], rig.Told());
    }

    [Fact]
    public void A_standing_alarm_whose_entry_is_damaged_is_listed_and_told_again()
    {
        using var rig = new AlarmRig(new AlarmLimits(High: 5));
        rig.Send(6);
        rig.Wait(1);
        rig.Spool.Execute("UPDATE listed_alarms SET alarm = '{}'; UPDATE notices SET alarm = 'x'");
        rig.Crash();
        rig.Wait(1);
        Assert.Equal("high at 6 K, above 5 K", Assert.Single(rig.Told()).Alarm.Text);
        Assert.Contains("Damaged entries in its list of alarms and notices: 2.", rig.Spool.Messages);
    }
}
