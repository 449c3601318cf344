using SciTS.Gateway.Sources;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class ReceiptTests : IDisposable
{
    private readonly TestSpool spool = new();

    public void Dispose() => spool.Dispose();

    [Fact]
    public void A_receipt_completes_at_the_commit_and_its_rows_then_survive_a_crash()
    {
        Receipt first = spool.Publish((10, 1, 1));
        Receipt repeat = spool.Publish((10, 1, 1));
        Assert.False(first.Committed.IsCompleted || repeat.Committed.IsCompleted);

        spool.Intake.Commit(checkpoint: false);
        Receipt late = spool.Publish((20, 1, 2));
        Assert.True(first.Committed.IsCompletedSuccessfully && repeat.Committed.IsCompletedSuccessfully);
        Assert.False(late.Committed.IsCompleted);
        spool.Restart();
        Assert.Equal([1], spool.Drain().Values);
    }

    [Fact]
    public void A_failed_commit_leaves_the_receipt_open_until_one_succeeds()
    {
        Receipt receipt = spool.Publish((10, 1, 1));
        FailCommits();
        spool.Intake.Commit(checkpoint: false);
        Assert.NotNull(spool.Intake.Problem);
        Assert.False(receipt.Committed.IsCompleted);

        spool.File.Transact(db => db.Run("DROP TRIGGER full"));
        spool.Intake.Commit(checkpoint: false);
        Assert.True(receipt.Committed.IsCompletedSuccessfully);
        Assert.Equal([1], spool.Drain().Values);
    }

    [Fact]
    public async Task Rows_that_the_last_commit_did_not_take_get_no_receipt()
    {
        Receipt before = spool.Publish((10, 1, 1));
        FailCommits();
        await spool.Intake.RunAsync(new CancellationToken(canceled: true));

        await Assert.ThrowsAsync<IOException>(() => before.Committed);
        await Assert.ThrowsAsync<IOException>(() => spool.Publish((20, 1, 2)).Committed);
    }

    private void FailCommits() =>
        spool.File.Transact(db => db.Run("CREATE TRIGGER full BEFORE INSERT ON batches BEGIN SELECT raise(ABORT, 'full'); END"));
}
