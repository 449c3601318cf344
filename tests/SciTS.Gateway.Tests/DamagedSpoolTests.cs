using Microsoft.Data.Sqlite;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class DamagedSpoolTests : IDisposable
{
    private const int Page = 8192;
    private const byte TableLeaf = 13;
    private const int Spooled = 200_000;
    private const int Batch = 2_000;

    /// <summary>As in a spool of many years.</summary>
    private const long FirstSequence = 1_000_000_001;

    private readonly TestSpool spool = new();

    /// <summary>The values are noise, so that a batch fills two pages.</summary>
    public DamagedSpoolTests()
    {
        spool.File.Transact(db => db.Run("INSERT INTO sqlite_sequence VALUES ('batches', $1)", FirstSequence - 1));
        for (int first = 0; first < Spooled; first += Batch)
        {
            spool.Publish(Enumerable.Range(first, Batch).Select(n => ((long)n, 1L, n % 2 == 0 ? Math.Sin(n) : -Math.PI * n)), []);
            spool.Intake.Commit(checkpoint: true);
        }
    }

    public void Dispose() => spool.Dispose();

    [Fact]
    public void A_flipped_bit_costs_one_batch_which_is_kept_aside()
    {
        spool.Restart(() =>
        {
            byte[] bytes = File.ReadAllBytes(spool.FilePath);
            bytes[bytes.AsSpan().IndexOf(PartOfBatch(FirstSequence + 50, offset: 12_000))] ^= 1;
            File.WriteAllBytes(spool.FilePath, bytes);
        });

        Assert.Equal(2_000, AssertAccountedFor());
        Assert.Single(Directory.GetFiles(spool.Folder, "damaged-batch-*.bin"));
    }

    [Theory]
    [InlineData(60)]
    [InlineData(121)]
    [InlineData(182)]
    public void Zeroed_pages_cost_only_the_batches_on_them(int page)
    {
        spool.Restart(() => Overwrite(page * Page, 3 * Page));
        Assert.InRange(AssertAccountedFor(), 2_000, 20_000);
    }

    [Fact]
    public void A_bad_first_page_in_a_spool_of_many_years_costs_only_that_page()
    {
        spool.Restart(() =>
        {
            // A row's first bytes lie on a leaf of its table.
            byte[] start = PartOfBatch(FirstSequence, offset: 0);
            int leaf = File.ReadAllBytes(spool.FilePath).Chunk(Page).ToList()
                .FindIndex(page => page[0] == TableLeaf && page.AsSpan().IndexOf(start) >= 0);
            Overwrite(leaf * Page, Page);
        });

        Assert.InRange(AssertAccountedFor(), 2_000, 20_000);
    }

    [Fact]
    public void A_lost_ledger_comes_back_from_its_copy()
    {
        spool.Drain();
        spool.Restart(() => Overwrite((RootPageOf("cursors") - 1) * Page, Page));
        spool.Spool(Spooled, 5);

        Assert.Equal((Spooled, 5), (spool.LedgerOf().Stored, spool.Drain().Values.Count));
    }

    [Fact]
    public void A_lost_ledger_starts_again_with_every_row_that_is_left()
    {
        spool.Restart(() => Array.ForEach(
            [RootPageOf("cursors"), RootPageOf("copies")], root => Overwrite((root - 1) * Page, Page)));
        spool.Spool(Spooled, 5);

        Assert.Equal(Spooled + 5, spool.LedgerOf().Waiting);
        Assert.Equal(Spooled + 5, spool.Drain().Values.Count);
    }

    [Fact]
    public void A_file_that_was_cut_short_keeps_its_first_part()
    {
        spool.Restart(() => File.WriteAllBytes(spool.FilePath, File.ReadAllBytes(spool.FilePath)[..(130 * Page)]));

        Assert.InRange(AssertAccountedFor(), 80_000, 120_000);
        Assert.Single(Directory.GetFiles(spool.Folder, "damaged-*.db"));
    }

    [Fact]
    public void An_unreadable_file_is_kept_and_the_gateway_goes_on()
    {
        spool.Restart(() => Overwrite(0, Page));
        spool.Spool(Spooled, 5);

        Assert.Equal(5, spool.Drain().Values.Count);
        Assert.Contains("the loss is unknown", spool.Messages);
        Assert.True(new FileInfo(Assert.Single(Directory.GetFiles(spool.Folder, "damaged-*.db"))).Length > Spooled * 8);
    }

    [Fact]
    public void A_damaged_checkpoint_is_rebuilt_from_the_batches()
    {
        spool.Restart(() => Execute("UPDATE checkpoint SET data = zeroblob(40)"));
        Assert.Equal(Spooled - 1, spool.Intake.LastTimeOf(1));
        Assert.Contains("last value was damaged", spool.Messages);
    }

    [Fact]
    public void A_newer_format_is_left_alone() =>
        Assert.Contains(
            "has format 3", Assert.Throws<SpoolException>(() => spool.Restart(() => Execute("PRAGMA user_version = 3"))).Message);

    /// <returns>The rows that were lost.</returns>
    private long AssertAccountedFor()
    {
        spool.Spool(Spooled, 5);
        Gap[] gaps = [.. spool.Drain().Events.Select(row => row.AsGap()!.Value)];
        long[] times = [.. spool.DrainedBy().Select(row => row.Time)];
        long[] lost = [.. Enumerable.Range(0, Spooled + 5).Select(n => (long)n).Except(times)];
        Ledger ledger = spool.LedgerOf();

        Assert.Equal(times.Distinct().Order(), times);
        Assert.Equal(Spooled + 4, times[^1]);
        Assert.DoesNotContain(lost, time => time > 0 && !gaps.Any(gap => gap.From < time && time < gap.Until));
        Assert.Equal(
            new Ledger(Spooled + 5 + gaps.Length, times.Length + gaps.Length, new DroppedRows(0, 0, Damaged: lost.Length), 0),
            ledger);
        Assert.Contains("was damaged", spool.Messages);
        return ledger.Dropped.Damaged;
    }

    private void Overwrite(long offset, int length)
    {
        using FileStream file = File.OpenWrite(spool.FilePath);
        file.Position = offset;
        file.Write(new byte[length]);
    }

    private long RootPageOf(string table)
    {
        using SqliteConnection db = Sqlite.Connect(spool.FilePath);
        return db.Number("SELECT rootpage FROM sqlite_schema WHERE name = $1", table)!.Value;
    }

    private byte[] PartOfBatch(long sequence, int offset)
    {
        using SqliteConnection db = Sqlite.Connect(spool.FilePath);
        return db.Rows("SELECT substr(data, $2 + 1, 24) FROM batches WHERE sequence = $1", sequence, offset)
            .Select(row => row.GetFieldValue<byte[]>(0))
            .Single();
    }

    private void Execute(string sql) => spool.Execute(sql);
}
