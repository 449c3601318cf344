using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class DamagedSpoolTests : IDisposable
{
    private const int Page = 8192;
    private const byte TableLeaf = 13;
    private const int Spooled = 200_000;

    private readonly TestSpool spool = new();

    public DamagedSpoolTests() => Enumerable.Range(0, 100).ToList().ForEach(i => spool.Spool(i * 2_000, 2_000));

    public void Dispose() => spool.Dispose();

    [Fact]
    public void A_flipped_bit_costs_one_batch_which_is_kept_aside()
    {
        spool.Restart(() =>
        {
            byte[] bytes = File.ReadAllBytes(spool.FilePath);
            bytes[bytes.AsSpan().IndexOf(BitConverter.GetBytes(100_500.0))] ^= 1;
            File.WriteAllBytes(spool.FilePath, bytes);
        });

        Assert.Equal(2_000, AssertAccountedFor());
        Assert.Single(Directory.GetFiles(spool.Folder, "damaged-batch-*.bin"));
    }

    [Theory]
    [InlineData(200)]
    [InlineData(301)]
    [InlineData(402)]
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
            Execute(
                "UPDATE batches SET sequence = sequence + 1000000000; UPDATE checkpoint SET sequence = sequence + 1000000000");
            Execute("UPDATE sqlite_sequence SET seq = seq + 1000000000");
            Execute("VACUUM");
            // A row's first bytes lie on a leaf of its table, and those of the oldest batch are the times 0, 1, 2 ...
            int leaf = File.ReadAllBytes(spool.FilePath).Chunk(Page).ToList()
                .FindIndex(page => page[0] == TableLeaf && page.AsSpan().IndexOf(MemoryMarshal.AsBytes<long>([0, 1, 2, 3])) >= 0);
            Overwrite(leaf * Page, Page);
        });

        Assert.InRange(AssertAccountedFor(), 2_000, 20_000);
    }

    [Fact]
    public void A_lost_ledger_starts_again_with_every_row_that_is_left()
    {
        spool.Restart(() => Overwrite((RootPageOf("cursors") - 1) * Page, Page));
        spool.Spool(Spooled, 5);

        Assert.Equal(Spooled + 5, spool.LedgerOf().Waiting);
        Assert.Equal(Spooled + 5, spool.Drain().Values.Count);
    }

    [Fact]
    public void A_file_that_was_cut_short_keeps_its_first_part()
    {
        spool.Restart(() => File.WriteAllBytes(spool.FilePath, File.ReadAllBytes(spool.FilePath)[..(300 * Page)]));

        Assert.InRange(AssertAccountedFor(), 90_000, 115_000);
        Assert.Single(Directory.GetFiles(spool.Folder, "damaged-*.db"));
    }

    [Fact]
    public void An_unreadable_file_is_kept_and_the_gateway_goes_on()
    {
        spool.Restart(() => Overwrite(0, Page));
        spool.Spool(Spooled, 5);

        Assert.Equal(5, spool.Drain().Values.Count);
        Assert.Contains("the loss is unknown", spool.Messages);
        Assert.True(new FileInfo(Assert.Single(Directory.GetFiles(spool.Folder, "damaged-*.db"))).Length > Spooled * 24);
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
            "has format 2", Assert.Throws<SpoolException>(() => spool.Restart(() => Execute("PRAGMA user_version = 2"))).Message);

    /// <returns>The rows that were lost.</returns>
    private long AssertAccountedFor()
    {
        spool.Spool(Spooled, 5);
        List<double> values = spool.Drain().Values;
        Ledger ledger = spool.LedgerOf();

        Assert.Equal(values.Distinct().Order(), values);
        Assert.Equal(Spooled + 4, values[^1]);
        Assert.Equal(
            new Ledger(Spooled + 5, values.Count, new DroppedRows(0, 0, Damaged: Spooled + 5 - values.Count), 0), ledger);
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

    private void Execute(string sql)
    {
        using SqliteConnection db = Sqlite.Connect(spool.FilePath);
        db.Run(sql);
    }
}
