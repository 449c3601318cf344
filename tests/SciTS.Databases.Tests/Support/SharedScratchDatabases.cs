namespace SciTS.Databases.Tests;

/// <summary>The scratch databases that the tests of one class share. Each is made when it is first asked for.</summary>
public sealed class SharedScratchDatabases : IAsyncLifetime
{
    private readonly Dictionary<string, ScratchDatabase> made = [];

    public async Task<ScratchDatabase> GetAsync(string name)
    {
        if (!made.TryGetValue(name, out ScratchDatabase? scratch))
        {
            scratch = await ScratchDatabase.CreateAsync(name, AwkwardSuffix);
            made.Add(name, scratch);
        }

        return scratch;
    }

    public Task InitializeAsync() => Task.CompletedTask;

    public Task DisposeAsync() => Task.WhenAll(made.Values.Select(scratch => scratch.DisposeAsync().AsTask()));
}
