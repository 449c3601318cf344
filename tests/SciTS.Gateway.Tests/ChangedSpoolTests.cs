using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>A value in the spool's tables changes, in a way that SQLite does not notice.</summary>
[Trait("Suite", "Fast")]
public sealed class ChangedSpoolTests : IDisposable
{
    private const int Batch = 100, Delivered = 200, Spooled = 700;

    private readonly TestSpool spool = new();

    public ChangedSpoolTests()
    {
        spool.Publish([], [], heardUntil: 99);
        for (int first = 0; first < Spooled; first += Batch)
        {
            spool.Spool(first, Batch, checkpoint: first < 500);
            if (first + Batch == Delivered)
            {
                spool.Drain();
            }
        }
    }

    public static TheoryData<string, bool> ChangesOfBooks => Changes(
        "DELETE FROM cursors",
        "DELETE FROM streams",
        "UPDATE cursors SET position = 1e15, pending_end = 1e15",
        "UPDATE cursors SET position = 450, pending_end = 450",
        "UPDATE cursors SET position = 0",
        "UPDATE cursors SET position = 'x'",
        "UPDATE cursors SET position = x'00'",
        "UPDATE cursors SET pending_end = 5",
        "UPDATE cursors SET origin = 9",
        "UPDATE cursors SET stored = 700",
        "UPDATE cursors SET database = 'other'",
        "UPDATE cursors SET stream = stream + 2",
        "UPDATE streams SET head = 300",
        "UPDATE streams SET head = 1e9",
        "UPDATE streams SET bytes = 1e15",
        "UPDATE sources SET heard_until = 1e17",
        "UPDATE sqlite_sequence SET seq = 0");

    public static TheoryData<string, bool> ChangesOfABatch => Changes(
    [
        .. new[]
        {
            "stream = 1", "stream = 7", "first_row = 0", "first_row = first_row + 1", "first_row = 1e9", "end_row = 5",
            "end_row = end_row - 1", "end_row = end_row + 150", "end_row = 1e9", "end_row = 'x'", "epoch = 'x'",
            "addressee = 'x'", "spooled_at = 0", "earliest = 1e9", "checksum = 1", "seal = 1", "sequence = 1000", "data = 5",
            "data = zeroblob(length(data))",
        }.Select(change => $"UPDATE batches SET {change} WHERE first_row = 400"),
        "DELETE FROM batches WHERE first_row = 200",
        "DELETE FROM batches WHERE first_row = 400",
        "DELETE FROM batches WHERE first_row = 600",
    ]);

    public void Dispose() => spool.Dispose();

    [Theory]
    [MemberData(nameof(ChangesOfBooks))]
    public void A_changed_cursor_or_count_is_put_back(string change, bool whileRunning)
    {
        Apply(change, whileRunning);
        spool.Spool(Spooled, Batch);

        Assert.Equal(Enumerable.Range(Delivered, Spooled + Batch - Delivered).Select(n => (double)n), spool.Drain().Values);
        Assert.Equal(new Ledger(Spooled + Batch, Spooled + Batch, new DroppedRows(0, 0, 0), 0), spool.LedgerOf());
        Assert.Equal(99, spool.Intake.HeardUntil("plant"));
        Assert.Equal("spool/mended", Assert.Single(spool.File.Findings.Current()).Key);
    }

    [Theory]
    [MemberData(nameof(ChangesOfABatch))]
    public void A_changed_batch_is_counted_and_becomes_a_gap(string change, bool whileRunning)
    {
        Apply(change, whileRunning);
        spool.Spool(Spooled, Batch);
        (List<double> values, List<SensorEvent> events) = spool.Drain();

        double[] lost = [.. Enumerable.Range(Delivered, Spooled + Batch - Delivered).Select(n => (double)n).Except(values)];
        Gap gap = Assert.Single(events).AsGap()!.Value;
        Assert.Equal((Batch, Spooled - Delivered), (lost.Length, values.Count));
        Assert.InRange(gap.From, lost[0] - Batch - 1, lost[0] - 1);
        Assert.True(gap.Until > lost[^1]);
        Assert.Equal((0, Batch), (spool.LedgerOf().Waiting, spool.LedgerOf().Dropped.Damaged));
        Assert.Contains(spool.File.Findings.Current(), finding => finding is { Key: "spool/damaged", IsFault: true });
    }

    [Theory]
    [InlineData("UPDATE copies SET content = replace(content, '200', '600')")]
    [InlineData("UPDATE numbers SET data = zeroblob(8)")]
    [InlineData("UPDATE numbers_again SET first = 3")]
    [InlineData("DELETE FROM numbers")]
    [InlineData("UPDATE checkpoint SET sequence = 1000")]
    [InlineData("UPDATE checkpoint SET data = 5")]
    public void What_stands_twice_survives_the_change_of_one(string change)
    {
        Apply(change, whileRunning: false);

        Assert.Equal(Spooled - 1, spool.Intake.LastTimeOf(1));
        Assert.Equal(Spooled - Delivered, spool.Drain().Values.Count);
    }

    [Fact]
    public void Without_its_sensors_numbers_a_batch_is_damaged_and_never_given_to_another_sensor()
    {
        spool.Intake.Commit(checkpoint: true);
        Apply("DELETE FROM numbers; DELETE FROM numbers_again", whileRunning: false);
        spool.Publish((5, 77, 1.5));
        spool.Intake.Commit(checkpoint: false);

        Assert.Equal([1.5], spool.Drain().Values);
        Assert.Equal(Spooled - Delivered, spool.LedgerOf().Dropped.Damaged);
    }

    private static TheoryData<string, bool> Changes(params string[] changes)
    {
        TheoryData<string, bool> cases = [];
        foreach (string change in changes)
        {
            cases.Add(change, false);
            cases.Add(change, true);
        }

        return cases;
    }

    private void Apply(string change, bool whileRunning)
    {
        if (whileRunning)
        {
            spool.Execute(change);
        }
        else
        {
            spool.Restart(() => spool.Execute(change));
        }
    }
}
