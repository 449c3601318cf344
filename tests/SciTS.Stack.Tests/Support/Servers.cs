namespace SciTS.Stack.Tests.Support;

/// <summary>A scratch database on each of the four servers, and Grafana's way into it.</summary>
public sealed class Servers : IAsyncDisposable
{
    public Dictionary<string, ScratchDatabase> Databases { get; } = [];

    public Dictionary<string, DataSource> Sources { get; } = [];

    public async Task CreateAsync(params string[] more)
    {
        foreach (string name in DataSource.Servers.Concat<string>(more))
        {
            Databases[name] = await ScratchDatabase.CreateAsync(name);
            Sources[name] = await DataSource.OpenAsync(Databases[name]);
        }
    }

    public async ValueTask DisposeAsync()
    {
        foreach (IAsyncDisposable each in Sources.Values.Concat<IAsyncDisposable>(Databases.Values))
        {
            await each.DisposeAsync();
        }
    }
}
