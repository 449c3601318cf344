namespace SciTS.Databases.Tests;

/// <summary>Tests of what is particular to one database.</summary>
public abstract class OneDatabaseTest(SharedScratchDatabases scratches, string name) : DatabaseTest(scratches), IAsyncLifetime
{
    public Task InitializeAsync() => UseAsync(name);

    public Task DisposeAsync() => Task.CompletedTask;

    /// <summary>For the databases in which the sort order is part of the schema.</summary>
    protected async Task AssertSchemaAsync(SortOrder order, params string[] parts)
    {
        await Table.CreateAsync(order, Manifest, default);
        string schema = await Table.DescribeAsync(default);
        Assert.All(parts, part => Assert.Contains(part, schema));
    }

    /// <summary>For the servers on which SciTS makes the database, once that is gone.</summary>
    protected async Task AssertStartsFromNothingAsync()
    {
        await Database.InspectAsync(default);
        await Table.DropAsync(default);
        Assert.Equal(new TableState(false, null), await Table.InspectAsync(default));

        await LoadAsync([(T0, 1, 1), (T0, 2, 1)]);

        Assert.Equal(2, await Scratch.CountRowsAsync());
    }
}
