namespace SciTS.Stack.Tests;

/// <summary>While the chain is in trouble, one of two builder nodes dies and the readout buffer's requester hangs.</summary>
[Collection(nameof(Chain))]
public sealed class DataflowTests(Chain chain)
{
    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task A_dead_node_shows_as_incomplete_events_and_a_hung_requester_as_back_pressure(string server)
    {
        Dashboard dataflow =
            await Dashboard.OpenAsync(chain.Servers.Sources[server], "dataflow", new Window(chain.Start, chain.Calm));
        async Task<double[]> ValuesAsync(string title, string program) =>
        [
            .. (await dataflow.LinesAsync(title))
                .Single(line => line.Key.Split('.')[0] == program).Value.Select(point => point.Value).OfType<double>(),
        ];

        Assert.Equal(0, await dataflow.NumberAsync("Incomplete events"));
        Assert.Contains(await ValuesAsync("Level-1 trigger rate", "readout"), rate => rate > 0);
        Assert.Contains(await ValuesAsync("Build rate", "builder-b"), rate => rate > 0);

        await dataflow.ZoomAsync(chain.Calm, chain.End);
        double? incomplete = await dataflow.NumberAsync("Incomplete events");
        Assert.True(incomplete > 0);
        Assert.Equal(incomplete, (await ValuesAsync("Incomplete events by node", "builder-a")).Sum());
        Assert.Equal(0, (await ValuesAsync("Live peers", "builder-a"))[^1]);
        Assert.Contains(await ValuesAsync("Readout buffer occupancy", "readout"), percent => percent > 99);
        Assert.Contains(await ValuesAsync("Readout back-pressure", "readout"), share => share > 0);
        Assert.Equal(0, await dataflow.NumberAsync("Malformed messages"));
    }
}
