using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public class SpoolTests
{
    private static readonly SensorEvent Bad = new(20, 1, EventKinds.Bad, 0x80310000, "broken \"wire\" ☃");

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_repeat_of_the_last_value_is_left_out_even_after_a_crash(bool checkpoint)
    {
        using var spool = new TestSpool();
        spool.Publish([(10, 1, 1.5), (10, 1, 1.5), (10, 2, 7)], [Bad, Bad], heardUntil: 99);
        spool.Intake.Commit(checkpoint);
        spool.Publish((30, 2, 8));

        spool.Restart();

        Assert.Equal(
            (20, 10, null, 99),
            (spool.Intake.LastTimeOf(1), spool.Intake.LastTimeOf(2), spool.Intake.LastTimeOf(3),
                spool.Intake.HeardUntil("plant")));
        spool.Publish([(10, 1, 1.5), (10, 2, 7), (30, 2, 8)], [Bad]);
        spool.Intake.Commit(checkpoint);
        (List<double> values, List<SensorEvent> events) = spool.Drain();
        Assert.Equal([1.5, 7, 8], values);
        Assert.Equal([Bad], events);
        Assert.Equal(5, spool.Source[SourceCounter.Repeats]);
    }

    [Fact]
    public void Another_value_for_the_same_time_is_one_conflict_and_an_older_one_is_kept()
    {
        using var spool = new TestSpool();
        spool.Publish((10, 1, 1), (10, 1, 2.5), (10, 1, 2.5), (5, 1, 3));
        spool.Intake.Commit(checkpoint: false);

        (List<double> values, List<SensorEvent> events) = spool.Drain();
        Assert.Equal([1, 3], values);
        Assert.Equal([new SensorEvent(10, 1, "conflict", 0, "2.5")], events);
        Assert.Equal((3, 1), (spool.Source[SourceCounter.Received], spool.Source[SourceCounter.OutOfOrder]));
    }

    [Fact]
    public void A_delivery_of_unknown_outcome_is_repeated_as_it_was_whatever_happens_meanwhile()
    {
        using var spool = new TestSpool(maxBytes: 50_000);
        spool.Spool(0, 100);
        spool.Spool(100, 100);
        DeliveryKey? first = NextOf(spool, mostRows: 150, out double[] firstValues);
        Enumerable.Range(1, 20).ToList().ForEach(i => spool.Spool(i * 10_000, 10_000));

        spool.Restart();

        Assert.Equal(first, NextOf(spool, mostRows: 100_000, out double[] again));
        Assert.Equal(Enumerable.Range(0, 150).Select(n => (double)n), firstValues);
        Assert.Equal(firstValues, again);
        Assert.True(spool.LedgerOf().Dropped.Evicted > 0);
    }

    [Fact]
    public void A_spool_restored_from_a_backup_reuses_no_key()
    {
        using var spool = new TestSpool();
        spool.Restart(() => File.Copy(spool.FilePath, spool.FilePath + ".backup"));
        spool.Spool(0, 10);
        DeliveryKey? before = NextOf(spool, 100, out _);

        spool.Restart(() => File.Copy(spool.FilePath + ".backup", spool.FilePath, overwrite: true));
        spool.Spool(50, 10);

        Assert.NotEqual(before, NextOf(spool, 100, out _));
    }

    [Fact]
    public void The_cap_evicts_the_oldest_rows_and_counts_them_only_for_the_database_that_lacks_them()
    {
        using var spool = new TestSpool(maxBytes: 50_000, ["dead", "alive"]);
        for (int i = 0; i < 100; i++)
        {
            spool.Spool(i * 1_000, 1_000);
            Assert.Equal(1_000, spool.Drain("alive").Values.Count);
            Assert.InRange(spool.Bytes, 0, 52_000);
        }

        Ledger dead = spool.LedgerOf("dead");
        Assert.Equal(new Ledger(100_000, 100_000, new DroppedRows(0, 0, 0), 0), spool.LedgerOf("alive"));
        int lastEvicted = (int)dead.Dropped.Evicted - 1;
        Assert.Equal(
            Enumerable.Range(lastEvicted + 1, (int)dead.Waiting).Append(lastEvicted).Select(n => (double)n),
            spool.Drain("dead").Values);
        Assert.InRange(dead.Waiting, 30_000, 50_000);
        Assert.Single(spool.Messages.Split('\n'), line => line.Contains("reached its MaxSize of 50.0 kB"));
    }

    [Fact]
    public void The_file_shrinks_once_a_backlog_is_delivered()
    {
        using var spool = new TestSpool();
        string text = new('x', 1_000_000);
        for (int i = 0; i < 120; i++)
        {
            spool.Publish([], [new SensorEvent(i, 1, EventKinds.Text, 0, text)]);
            spool.Intake.Commit(checkpoint: false);
        }

        spool.Drain();
        Enumerable.Range(0, 3).ToList().ForEach(_ => spool.Intake.Commit(checkpoint: true));
        spool.Restart();

        Assert.Equal(0, spool.Bytes);
        Assert.InRange(new FileInfo(spool.FilePath).Length, 0, 65_000_000);
    }

    [Fact]
    public void A_database_that_leaves_the_config_takes_no_waiting_rows_with_it_unasked()
    {
        using var spool = new TestSpool(databases: ["old"]);
        spool.Spool(0, 5);

        Assert.Contains("--forget old", Assert.Throws<BadInputException>(() => Configure(forget: [])).Message);
        Configure(forget: ["old"]);
        spool.Spool(5, 1);
        Assert.Equal((0, 1), (spool.LedgerOf("old").Received, spool.LedgerOf("new").Received));
        Assert.Equal([5], spool.Drain("new").Values);

        void Configure(string[] forget) => spool.File.Transact(db => DatabaseRoster.Update(db, ["new"], forget));
    }

    [Fact]
    public void The_catalog_survives_a_restart_and_refuses_collisions()
    {
        using var spool = new TestSpool();
        var sensor = new SensorInfo(7, "a", "plant", "i=1", "K");
        spool.Intake.Catalog.Announce(sensor);
        spool.Intake.Commit(checkpoint: false);
        spool.Restart();
        SensorCatalog catalog = spool.Intake.Catalog;

        Assert.Null(catalog.Announce(sensor));
        Assert.Equal([sensor], catalog.Changes(0, catalog.Revision));
        Assert.Contains("which is a's", catalog.Announce(sensor with { Name = "b" }));
        Assert.Contains("has a sensor named a already", catalog.Announce(sensor with { Source = "other" }));
        Assert.Equal(1, catalog.Revision);

        spool.Restart();
        Assert.Null(spool.Intake.Catalog.Announce(sensor with { Id = 8 }));
        Assert.Null(spool.Intake.Catalog.Announce(sensor with { Name = "b" }));
    }

    [Fact]
    public void A_key_names_exactly_its_rows_also_after_evictions()
    {
        using var spool = new TestSpool(maxBytes: 50_000);
        Enumerable.Range(0, 10).ToList().ForEach(i => spool.Spool(i * 10_000, 10_000));

        DeliveryKey key = NextOf(spool, 100_000, out double[] values)!.Value;
        Assert.Equal((spool.LedgerOf().Dropped.Evicted, 100_000, 100_000 - values.Length), (key.First, key.End, key.First));
    }

    /// <summary>The first 53 bits of the SHA-256 of "abc", ba7816bf8f01cfea..., which is the standard's own example.</summary>
    [Fact]
    public void Sensor_ids_never_change() => Assert.Equal((long)(0xba7816bf8f01cfea >> 11), SensorInfo.IdOf("abc"));

    /// <summary>It holds a stored sample, a pending delivery, an event, and a sample from after the checkpoint.</summary>
    [Fact]
    public void A_spool_of_format_1_opens_whole()
    {
        using var spool = new TestSpool();
        string fixture = Repository.PathOf("tests/SciTS.Gateway.Tests/Fixtures/spool-format-1.db");
        spool.Restart(() => File.Copy(fixture, spool.FilePath, overwrite: true));

        Assert.Equal([new SensorInfo(1, "cryo", "plant", "i=1", "K")], spool.Intake.Catalog.Changes(0, 1));
        Assert.Equal((20, 30, 99), (spool.Intake.LastTimeOf(1), spool.Intake.LastTimeOf(2), spool.Intake.HeardUntil("plant")));
        Assert.Equal((5, 1), (spool.LedgerOf().Received, spool.LedgerOf().Stored));
        Assert.Equal((1, 3), NextOf(spool, 100, out _) is DeliveryKey key ? (key.First, key.End) : default);
        (List<double> values, List<SensorEvent> events) = spool.Drain();
        Assert.Equal([1.5, 7, 8], values);
        Assert.Equal([Bad], events);
    }

    private static DeliveryKey? NextOf(TestSpool spool, int mostRows, out double[] values)
    {
        using var reader = new SpoolReader(spool.File, "db");
        DeliveryKey? key = reader.Next(StreamKind.Samples, mostRows);
        values = reader.Rows.Samples.Values.ToArray();
        return key;
    }
}
