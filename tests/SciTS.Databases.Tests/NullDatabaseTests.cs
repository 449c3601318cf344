namespace SciTS.Databases.Tests;

[Trait("Suite", "Fast")]
public sealed class NullDatabaseTests
{
    [Fact]
    public async Task Nothing_is_kept()
    {
        IBenchmarkDatabase database = TestDatabases.Resolve("null");

        await database.Table.CreateAsync(SortOrder.SensorTime, "{}", default);
        await database.WriteAsync([(T0, 1, 1)]);

        Assert.Equal(Hosting.Discard, database.Hosting);
        Assert.False((await database.Table.InspectAsync(default)).Exists);
        Assert.Empty(await database.AskAsync(new RawQuery(AllTime, [1])));
    }

    [Fact]
    public async Task A_loop_of_writes_can_be_cancelled()
    {
        await using ISampleWriter writer = await TestDatabases.Resolve("null").OpenWriterAsync(SampleTable.Benchmark, default);

        await Assert.ThrowsAnyAsync<OperationCanceledException>(
            () => writer.WriteAsync([], new CancellationToken(canceled: true)));
    }
}
