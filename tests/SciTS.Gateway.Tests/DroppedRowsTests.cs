using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>Rows that a database never gets lie inside a gap that it does get.</summary>
[Trait("Suite", "Fast")]
public sealed class DroppedRowsTests
{
    private const int Sensors = 20;

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    public void Whatever_is_evicted_no_reader_holds_a_wrong_value(int seed)
    {
        var random = new Random(seed);
        using var spool = new TestSpool(maxBytes: 20_000, ["slow", "alive"]);
        List<(long Time, long Sensor, double Value)> offered = [];
        List<SensorEvent> told = [];
        for (int commit = 0; commit < 120; commit++)
        {
            // Sensors with high numbers change seldom.
            (long, long, double)[] rows = [.. Enumerable.Range(1 + (commit * 200), 200).Select(
                time => (10L * time, 1 + (long)(Sensors * Math.Pow(random.NextDouble(), 30)), random.NextDouble()))];
            offered.AddRange(rows);
            spool.Publish(rows, []);
            spool.Intake.Commit(checkpoint: true);
            Assert.Empty(spool.Drain("alive").Events);
            Meddle(random.Next(40));
        }

        told.AddRange(spool.Drain("slow").Events);
        (long Time, long Sensor)[] stored = [.. spool.DrainedBy("slow")];
        ILookup<long, Gap> gaps = told.Select(row => row.AsGap()!.Value).ToLookup(gap => gap.Sensor);
        HashSet<(long, long)> isStored = [.. stored];

        Assert.True(spool.LedgerOf("slow").Dropped.Evicted > 5_000);
        Assert.Equal(stored.Length, isStored.Count);
        Assert.All(offered, row => Assert.NotEqual(isStored.Contains((row.Time, row.Sensor)), IsInGap(row.Time, row.Sensor)));
        Assert.All(gaps.SelectMany(each => each), gap => Assert.Contains((gap.Until, gap.Sensor), isStored));
        Assert.Equal((stored.Length + told.Count, 0), (spool.LedgerOf("slow").Stored, spool.LedgerOf("slow").Waiting));
        Assert.Equal(new Ledger(offered.Count, offered.Count, new DroppedRows(0, 0, 0), 0), spool.LedgerOf("alive"));
        Assert.DoesNotContain("damaged", spool.Messages);

        bool IsInGap(long time, long sensor) => gaps[sensor].Any(gap => gap.From < time && time < gap.Until);

        void Meddle(int choice)
        {
            if (choice == 0)
            {
                told.AddRange(spool.Drain("slow").Events);
            }
            else if (choice < 5)
            {
                // The database connects, and fails before it has acknowledged anything.
                using var reader = new SpoolReader(spool.File, "slow");
                reader.Next(StreamKind.Events, 5);
            }
            else if (choice < 8)
            {
                spool.Restart();
            }
        }
    }

    [Fact]
    public void An_evicted_gap_survives_and_so_does_the_last_state_of_a_sensor()
    {
        using var spool = new TestSpool(maxBytes: 10_000);
        var bad = new SensorEvent(70, 2, EventKinds.Bad, 0x80000000, "Bad");
        spool.Publish([(50, 2, 1), (60, 2, 2)], [new Gap(TestSpool.SourceSensor, 10, 40, "Cut.").ToRow(), bad]);
        Enumerable.Range(1, 30).ToList().ForEach(i => spool.Spool(i * 2_000, 2_000));

        List<SensorEvent> events = spool.Drain().Events;

        Assert.Contains(new Gap(TestSpool.SourceSensor, 10, 40, "Evicted from the full spool.").ToRow(), events);
        Assert.Contains(new Gap(2, 49, 70, "Evicted from the full spool.").ToRow(), events);
        Assert.Contains(bad, events);
        Assert.Equal([(60, 2)], spool.DrainedBy().Where(row => row.Sensor == 2));
    }

    [Fact]
    public void A_damaged_list_of_losses_becomes_a_gap_of_every_source()
    {
        using var spool = new TestSpool(maxBytes: 10_000);
        Enumerable.Range(1, 30).ToList().ForEach(i => spool.Spool(i * 2_000, 2_000));
        spool.Restart(() => spool.Execute("UPDATE losses SET data = zeroblob(length(data))"));

        (List<double> values, List<SensorEvent> events) = spool.Drain();

        Gap gap = Assert.Single(events).AsGap()!.Value;
        Assert.Equal((TestSpool.SourceSensor, 1_998, (long)values[0]), (gap.Sensor, gap.From, gap.Until));
    }
}
