using Microsoft.Data.Sqlite;
using SciTS.Gateway.Spool;
using SciTS.Gateway.Spool.Packing;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class SpoolFormatTests : IDisposable
{
    /// <summary>The fixture of format 2 holds exactly these.</summary>
    private static readonly double[] Oddities =
    [
        0, -0.0, 1, -1, 0.1 + 0.2, 7 * 0.01, 1.234e-9, -273.15, 23.45f, -1e-30f, 1e12, 999_999_999_999, 1e22, 1e-22, 1e300,
        Math.PI, long.MaxValue, long.MinValue, double.Epsilon, -double.Epsilon, double.MaxValue, double.MinValue,
        float.MaxValue, float.Epsilon, double.NaN, double.PositiveInfinity, double.NegativeInfinity,
    ];

    private readonly TestSpool spool = new();

    public static TheoryData<int> TypicalStreams => new(Enumerable.Range(0, PlantLikeSamples.Typical.Count));

    public void Dispose() => spool.Dispose();

    [Fact]
    public void Any_samples_come_back_bit_for_bit_and_in_order()
    {
        var random = new Random(1);
        (SamplePacker packer, SensorNumbers numbers) = (new(2_000), new());
        Func<double>[] values =
        [
            () => Oddities[random.Next(Oddities.Length)],
            () => BitConverter.Int64BitsToDouble(AnyWidth(64)),
            () => AnyWidth(random.Next(1, 50)) * Math.Pow(10, -random.Next(25)),
            () => Math.Round(random.NextDouble() * 100, random.Next(8)),
            () => (float)(random.NextDouble() - 0.5),
        ];
        for (int round = 0; round < 500; round++)
        {
            using SampleBatch given = new(16), found = new(16);
            (int timeBits, int sensorBits, int forms) = (random.Next(1, 65), random.Next(1, 65), random.Next(1, 6));
            for (int left = random.Next(1, 1 << random.Next(1, 11)); left > 0; left--)
            {
                given.Add(AnyWidth(timeBits), AnyWidth(sensorBits), values[(round + random.Next(forms)) % values.Length]());
            }

            Assert.True(packer.TryUnpack(packer.Pack(given, 0, given.Count, numbers), given.Count, numbers, found));
            Assert.Equal(Bits(given), Bits(found));
        }

        long AnyWidth(int bits) => random.NextInt64(long.MinValue, long.MaxValue) >> (64 - bits);
    }

    [Theory]
    [MemberData(nameof(TypicalStreams))]
    public void A_sensor_like_sample_takes_at_most_8_bytes_of_the_file(int stream)
    {
        const int Samples = 400_000;
        SpoolSamples(PlantLikeSamples.Typical[stream].Commits(), Samples);
        long before = FileSize();
        SpoolSamples(PlantLikeSamples.Typical[stream].Commits(), Samples);

        Assert.InRange((FileSize() - before) / (double)Samples, 1, 8);
    }

    /// <summary>It holds the oddities as samples of five sensors, a text, and the loss of 1,000 evicted samples.</summary>
    [Fact]
    public void A_spool_of_format_2_opens_whole()
    {
        string fixture = Repository.PathOf("tests/SciTS.Gateway.Tests/Fixtures/spool-format-2.db");
        spool.Restart(() => File.Copy(fixture, spool.FilePath, overwrite: true));

        Assert.Equal("", spool.Messages);
        Assert.Equal((99, 1_000), (spool.Intake.HeardUntil("plant"), spool.LedgerOf().Dropped.Evicted));
        (List<double> values, List<SensorEvent> events) = spool.Drain();
        Assert.Equal(
            Oddities.Append(999).Select(BitConverter.DoubleToInt64Bits), values.Select(BitConverter.DoubleToInt64Bits));
        Assert.Equal(["text", "gap"], events.Select(row => row.Kind));
        Assert.Equal(Oddities.Select((_, i) => (5_000L + (i * i), SensorInfo.IdOf($"s{i % 5}"))), spool.DrainedBy()[..^1]);
    }

    [Fact]
    public void A_migration_that_is_cut_off_after_any_step_goes_on_and_loses_nothing()
    {
        const int Batches = 140;
        spool.Restart(() =>
        {
            FormatOneSpool.Write(spool.FilePath, Batches);
            SpoolSchema.Open(spool.FilePath).Dispose();
            MoveOneStep("COMMIT");
            MoveOneStep("ROLLBACK");
        });

        Assert.InRange(spool.Bytes, 1, Batches * FormatOneSpool.RowsInABatch * 8);
        Assert.Equal(FormatOneSpool.Values(Batches), spool.Drain().Values.ToArray());
        Assert.Equal((0, 0), (spool.LedgerOf().Waiting, spool.LedgerOf().Dropped.Damaged));
        Assert.DoesNotContain("damaged", spool.Messages);

        void MoveOneStep(string end)
        {
            using SqliteConnection db = SpoolSchema.Open(spool.FilePath);
            db.Run("BEGIN");
            using var batches = new BatchTable(db);
            SpoolMigration.MoveSome(db, batches, spool.Folder);
            Assert.True(SpoolMigration.IsUnfinished(db));
            db.Run(end);
        }
    }

    [Fact]
    public async Task A_gateway_that_is_killed_while_it_migrates_loses_nothing()
    {
        const int Batches = 300;
        using var gateway = new RunningGateway($"""
            <Glances Name="h" Url="http://127.0.0.1:{FreePort.Next()}"/>
            <Database Name="db" Url="clickhouse://127.0.0.1:{FreePort.Next()}/none"/>
            """);
        string folder = Directory.CreateDirectory(gateway.Folder.PathOf("spool")).FullName;
        FormatOneSpool.Write(Path.Combine(folder, "spool.db"), Batches);
        gateway.Start();
        string log = Path.Combine(folder, "spool.db-wal");
        await Eventually.TrueAsync(() => new FileInfo(log) is { Exists: true, Length: > 200_000 });
        await gateway.StopAsync(ChildProcess.SigKill);

        spool.Restart(() => Array.ForEach(
            ["spool.db", "spool.db-wal"], name => File.Copy(Path.Combine(folder, name), Path.Combine(spool.Folder, name), true)));

        double[] expected = FormatOneSpool.Values(Batches);
        Assert.Equal(expected, spool.Drain().Values.Take(expected.Length).ToArray());
        Assert.Equal(0, spool.LedgerOf().Dropped.Damaged);
    }

    [Theory]
    [InlineData("UPDATE cursors SET position = 1000000000, pending_end = 1000000000 WHERE stream = 0", 0)]
    [InlineData("UPDATE cursors SET position = 15000 WHERE stream = 0", 0)]
    [InlineData("UPDATE cursors SET pending_end = -5 WHERE stream = 0", 0)]
    [InlineData("UPDATE cursors SET stored = stored + 77 WHERE stream = 0", 0)]
    [InlineData("UPDATE streams SET head = 2 WHERE stream = 0", 0)]
    [InlineData("UPDATE batches SET checksum = 1 WHERE end_row = 20004", 10_000)]
    public void A_spool_of_format_1_that_was_changed_skips_no_row_unseen(string change, int lost)
    {
        spool.Restart(() =>
        {
            FormatOneSpool.Write(spool.FilePath, batches: 3);
            spool.Execute(change);
        });

        Assert.Equal(30_003 - lost, spool.Drain().Values.Count);
        Assert.Equal((0, lost), (spool.LedgerOf().Waiting, spool.LedgerOf().Dropped.Damaged));
    }

    [Fact]
    public void A_spool_of_format_1_that_was_cut_short_is_repaired_and_migrated()
    {
        spool.Restart(() =>
        {
            FormatOneSpool.Write(spool.FilePath, batches: 10);
            File.WriteAllBytes(spool.FilePath, File.ReadAllBytes(spool.FilePath)[..^500_000]);
        });

        List<double> values = spool.Drain().Values;
        Assert.InRange(values.Count, 50_000, 90_000);
        Assert.Equal((0, 100_003 - values.Count), (spool.LedgerOf().Waiting, spool.LedgerOf().Dropped.Damaged));
    }

    private static (long, long, long)[] Bits(SampleBatch rows) =>
    [
        .. Enumerable.Range(0, rows.Count)
            .Select(i => (rows.Times[i], rows.Sensors[i], BitConverter.DoubleToInt64Bits(rows.Values[i]))),
    ];

    private void SpoolSamples(IEnumerable<SampleBatch> commits, int samples)
    {
        using var rows = new SpoolRows();
        foreach (SampleBatch commit in commits.TakeWhile(commit => (samples -= commit.Count) >= 0))
        {
            rows.Samples.Resize(commit.Count);
            commit.Times.CopyTo(rows.Samples.Times);
            commit.Sensors.CopyTo(rows.Samples.Sensors);
            commit.Values.CopyTo(rows.Samples.Values);
            spool.File.Transact(db => spool.File.Batches.Append(db, rows, spool.File.Epoch, Micros.Now));
        }
    }

    private long FileSize()
    {
        long size = 0;
        spool.Restart(() => size = new FileInfo(spool.FilePath).Length);
        return size;
    }
}
