using SciTS.Gateway.Findings;
using SciTS.Gateway.Health;
using SciTS.Gateway.Spool;
using SciTS.Gateway.Tests;

namespace SciTS.Page.Tests;

/// <summary>The verdict, on a clock that the test moves.</summary>
[Trait("Suite", "Fast")]
public sealed class OverviewTests : IDisposable
{
    private const string Packets = "hall.Receiver.Total.Packets";
    private const string RingFull = "hall.Receiver.Total.Lost.RingFull";

    private readonly TestSpool spool = new();
    private readonly HealthMonitor monitor;
    private readonly Dictionary<string, long> counters = new() { ["received"] = 0, ["gaps"] = 0, ["overflows"] = 0 };
    private DatabaseHealth database = new("db", "", null, new Ledger(10, 5, new DroppedRows(5, 0, 0), 0));
    private string? outage;
    private long? pace;
    private long now;

    public OverviewTests()
    {
        monitor = new HealthMonitor(
            () => new GatewayStatus(
                "test", new SpoolHealth(null, 0, 100), [Source()], [database], 0),
            spool.Intake,
            spool.Log,
            spool.Clock);
        now = Micros.Now;

        SourceHealth Source() =>
            new("plant", "", outage, 1, 0, counters) { UsualPause = pace, HeardUntil = spool.Intake.HeardUntil("plant") };
    }

    public void Dispose() => spool.Dispose();

    [Fact]
    public void Loss_is_named_by_place_and_cause_and_stays_in_view_for_five_minutes()
    {
        Assert.Empty(After(1, (Packets, 1_000), (RingFull, 70)).Findings);
        Overview losing = After(2, (Packets, 3_000), (RingFull, 73));
        Assert.Equal([(Level.Losing, "hall.Receiver", "Ring full: 3 packets in the last 5 minutes")], Texts(losing));
        Assert.Equal((SensorInfo.IdOf(RingFull), now), (losing.Findings[0].Sensor, losing.Findings[0].Since));
        Assert.Equal([1_000, 1.5], losing.Programs[0].Readings.Select(reading => reading.Value).Where(value => value > 0));

        Assert.Equal(Level.Lost, Assert.Single(After(11, (Packets, 4_000)).Findings).Level);
        Assert.Empty(After(290, (Packets, 5_000)).Findings);
    }

    [Theory]
    [InlineData("WrongSourcePort", Level.Losing)]
    [InlineData("InterfaceDrops", Level.Attention)]
    [InlineData("FailedSnapshots", Level.Attention)]
    [InlineData("Sequence.OutOfOrder", null)]
    [InlineData("Sequence.Restarts", null)]
    public void A_receivers_counter_is_judged_by_what_its_rise_means(string counter, Level? level)
    {
        After(1, (Packets, 1), ($"hall.Receiver.Total.{counter}", 0));
        Assert.Equal(level, After(1, (Packets, 2), ($"hall.Receiver.Total.{counter}", 5)).Findings.SingleOrDefault()?.Level);
    }

    [Fact]
    public void A_rate_survives_a_reset_and_is_unknown_while_its_source_is_down()
    {
        After(1, (Packets, 9_000), (RingFull, 70));
        Assert.Empty(After(1, (Packets, 40), (RingFull, 0)).Findings);
        After(1);
        After(5);
        outage = "The cable is pulled.";
        Overview down = After(1);

        Assert.Equal([null, 40, 40, 0, null], down.Programs[0].Readings[0].Trend);
        Assert.Equal([(Level.Unrecorded, "source plant", outage)], Texts(down));
        Assert.Equal(("no contact", Level.Unrecorded), (down.Programs[0].State, down.Programs[0].Level));
    }

    [Fact]
    public void A_run_that_takes_nothing_or_has_failed_is_not_good()
    {
        Level?[] levels = [.. Enumerable.Range(0, 12)
            .Select(_ => After(1, (Packets, 5), ("hall.Receiver.State", 2)).Findings.FirstOrDefault()?.Level)];
        Assert.Equal((null, Level.Attention), (levels[5], levels[^1]));
        Assert.Equal(Level.Unrecorded, Assert.Single(After(1, ("hall.Receiver.State", 5)).Findings).Level);
    }

    [Fact]
    public void Back_pressure_is_a_share_of_the_time_and_at_its_worst_stops_the_recording()
    {
        After(1, ("a.Readout.Triggers", 0), ("a.Readout.BackPressure", 7));
        Assert.Empty(After(2, ("a.Readout.Triggers", 9), ("a.Readout.BackPressure", 7.01)).Findings);
        Finding finding = Assert.Single(After(2, ("a.Readout.Triggers", 12), ("a.Readout.BackPressure", 7.51)).Findings);
        Assert.Equal(
            (Level.Attention, "Back-pressure holds its triggers back for 25% of the time."), (finding.Level, finding.What));
        Assert.True(finding.MayHideLoss);
        Assert.Equal(Level.Unrecorded, Assert.Single(After(2, ("a.Readout.BackPressure", 9.51)).Findings).Level);
    }

    [Fact]
    public void Nothing_is_green_while_loss_would_go_unseen()
    {
        pace = Micros.Second;
        Assert.Equal(["unread-counters"], Doubts(Publish(1, (Packets, 1))));
        Assert.Equal(["not-running"], Doubts(After(1, (Packets, 1), ("hall.Receiver.State", 0))));
        Assert.Empty(After(1, (Packets, 2), ("hall.Receiver.State", 2)).Findings);
        Assert.Empty(monitor.Look(now + (3 * Micros.Second)).Findings);
        Assert.Equal(["overdue"], Doubts(monitor.Look(now + (4 * Micros.Second))));

        static IEnumerable<string> Doubts(Overview overview) =>
            overview.Findings.Where(finding => finding.MayHideLoss).Select(finding => finding.Kind);
    }

    [Fact]
    public void A_steady_loss_stays_red_between_slow_polls()
    {
        pace = 30 * Micros.Second;
        After(1, (Packets, 1), (RingFull, 0), ("hall.Receiver.State", 2));
        for (int poll = 1; poll < 4; poll++)
        {
            After(30, (Packets, 100 * poll), (RingFull, poll));
            Assert.All(
                Enumerable.Range(1, 29),
                second => Assert.Equal(Level.Losing, Assert.Single(monitor.Look(now + (second * Micros.Second)).Findings).Level));
        }
    }

    [Fact]
    public void Rows_that_wait_are_no_loss_but_dropped_rows_and_gaps_are()
    {
        database = database with { Problem = "It is down.", Ledger = new Ledger(2_010, 5, new DroppedRows(5, 0, 0), 60) };
        Assert.Equal([(Level.Attention, "database db", "It is down. The spool holds 2,000 rows for it.")], Texts(After(1)));

        database = database with { Ledger = new Ledger(2_010, 5, new DroppedRows(6, 0, 0), 60) };
        counters["gaps"]++;
        (Level Level, string Where, string What)[] findings = Texts(After(1));
        Assert.Equal((Level.Losing, "database db", "Pushed out of the full spool: 1 row in the last 5 minutes"), findings[0]);
        Assert.Equal((Level.Lost, "source plant"), (findings[1].Level, findings[1].Where));
    }

    private static (Level, string, string)[] Texts(Overview overview) =>
        Array.ConvertAll(overview.Findings, finding => (finding.Level, finding.Where, finding.What));

    /// <summary>A receiver comes with all its counters of loss, as from a source that browses the whole folder.</summary>
    private Overview After(int seconds, params (string Name, double Value)[] values)
    {
        IEnumerable<(string, double)> missing = ProgramKind.All[0].Counters
            .Where(counter => counter.Role == CounterRole.Loss && values.Any(each => each.Name == Packets))
            .Select(counter => $"hall.Receiver.{counter.Path}")
            .Where(name => spool.Intake.Catalog.FindAnnounced(name) is null && !values.Any(each => each.Name == name))
            .Select(name => (name, 0.0));
        return Publish(seconds, [.. values, .. missing]);
    }

    private Overview Publish(int seconds, params (string Name, double Value)[] values)
    {
        now += seconds * Micros.Second;
        Array.ForEach(
            values, each => spool.Intake.Catalog.Announce(new SensorInfo(SensorInfo.IdOf(each.Name), each.Name, "plant")));
        spool.Publish(values.Select(each => (now, SensorInfo.IdOf(each.Name), each.Value)), [], heardUntil: now);
        return monitor.Look(now);
    }
}
