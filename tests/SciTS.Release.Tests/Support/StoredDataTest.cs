namespace SciTS.Release.Tests;

/// <summary>Opens a release's data with today's <c>scits</c>, in a folder of the test's own.</summary>
public abstract class StoredDataTest : IDisposable
{
    /// <summary>The name for a gateway of today and its source, whose sensors are not among the release's rows.</summary>
    protected const string TodaysGateway = "today";

    public static TheoryData<string> EachRelease => [.. Pinned.Releases];

    protected TempFolder Folder { get; } = new();

    public void Dispose()
    {
        Folder.Dispose();
        GC.SuppressFinalize(this);
    }

    protected async Task<Finished> ScitsAsync(params string[] arguments)
    {
        using var scits = ChildProcess.Scits(Folder.Path, arguments);
        return await scits.FinishAsync();
    }

    /// <param name="expected">The folder with the rows that the release itself read.</param>
    protected async Task AssertEveryRowAsync(string url, string expected)
    {
        await AssertAnswerAsync(Path.Combine(expected, "samples.csv"), "query", "Q1", "--db", url, "--sensors", "*");
        await AssertAnswerAsync(Path.Combine(expected, "events.csv"), "query", "events", "--db", url);
        await AssertAnswerAsync(Path.Combine(expected, "sensors.csv"), "query", "sensors", "--db", url);
    }

    private async Task AssertAnswerAsync(string file, params string[] query)
    {
        CsvTable expected = CsvTable.Load(file);
        int width = expected.Columns.Length;
        CsvTable answer = CsvTable.Parse((await ScitsAsync(query)).Expect(0).Output);

        Assert.NotEmpty(expected.Rows);
        Assert.Equal(expected.Lines(width), answer.Lines(width).Where(line => !line.Contains($"{TodaysGateway}.")));
    }
}
