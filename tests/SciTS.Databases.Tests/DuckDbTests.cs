using System.Diagnostics;
using SciTS.Databases.DuckDb;

namespace SciTS.Databases.Tests;

[Trait("Suite", "Fast")]
public sealed class DuckDbTests(SharedScratchDatabases scratches) : OneDatabaseTest(scratches, "duckdb")
{
    private string FilePath => Scratch.Url["duckdb:".Length..];

    [Fact]
    public async Task A_temporary_database_lasts_until_it_is_disposed()
    {
        var file = DuckDbFile.Temporary();
        using (var database = new DuckDbDatabase(file))
        {
            IBenchmarkTable table = database.Administer(SampleTable.Benchmark);
            await table.CreateAsync(SortOrder.SensorTime, Manifest, default);
            Assert.Equal(Manifest, (await table.InspectAsync(default)).Manifest);
            Assert.True(File.Exists(file.Path));
        }

        Assert.False(Directory.Exists(Path.GetDirectoryName(file.Path)));
    }

    [Fact]
    public async Task The_file_is_free_between_calls_and_a_lock_on_it_is_explained()
    {
        await LoadAsync([(T0, 1, 1)]);
        const string HoldLock = """
            import fcntl, sys
            file = open(sys.argv[1], 'r+')
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            input('held\n')
            """;
        using Process other = Process.Start(new ProcessStartInfo("python3", ["-uc", HoldLock, FilePath])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        })!;
        try
        {
            Assert.Equal("held", await other.StandardOutput.ReadLineAsync());
            await AssertFailsAsync(DatabaseFault.Unavailable, "locked by another process", Database.InspectAsync(default));
        }
        finally
        {
            other.Kill();
            await other.WaitForExitAsync();
        }
    }

    [Theory]
    [InlineData("notes.txt")]
    [InlineData("table.csv")]
    public async Task Another_kind_of_file_is_left_alone(string name)
    {
        using var folder = new TempFolder();
        string path = folder.Write(name, "a,b\n1,2\n");

        await AssertFailsAsync(DatabaseFault.Setup, "is not a DuckDB database", InspectAsync($"duckdb:{path}"));

        Assert.Equal("a,b\n1,2\n", await File.ReadAllTextAsync(path));
    }

    [Fact]
    public async Task A_wrong_path_makes_no_folder_and_a_reader_makes_no_file()
    {
        using var folder = new TempFolder();

        await AssertFailsAsync(
            DatabaseFault.Setup, "create it first", InspectAsync($"duckdb:{folder.PathOf("missing/a.duckdb")}"));
        await AssertFailsAsync(
            DatabaseFault.Setup, "does not exist", TestDatabases.Resolve("duckdb:a.duckdb", folder.Path).AskAsync(
                new RawQuery(AllTime, [1])));

        Assert.Empty(Directory.GetFileSystemEntries(folder.Path));
    }

    [Fact]
    public async Task An_endless_query_ends_when_it_is_cancelled()
    {
        using var folder = new TempFolder();
        await using DuckDbConnection connection =
            await DuckDbConnection.OpenAsync(new DuckDbFile(folder.PathOf("endless.duckdb"), IsTemporary: false), default);
        using var cancel = new CancellationTokenSource(TimeSpan.FromMilliseconds(200));

        await Assert.ThrowsAnyAsync<OperationCanceledException>(
            () => connection.QueryAsync("SELECT sum(range) FROM range(100000000000)", cancel.Token).WaitAsync(Patience));
    }
}
