using SciTS.Configuration.Text;

namespace SciTS.Import.Tests;

/// <summary>What is typed in the place of a file's name may be a database's address, with its password.</summary>
public sealed class MissingFileTests
{
    private const string Url = "postgres://ann:hunter2@127.0.0.1/db";

    [Theory]
    [InlineData(Url, "postgres:***")]
    [InlineData("folder/postgres:/ann:hunter2@db", "folder/postgres:***")]
    [InlineData("influxdb://127.0.0.1/bucket?token=hunter2", "influxdb:***")]
    [InlineData("ann:hunter2@db", "ann:***")]
    [InlineData("Host=db;Password=hunter2", "Host=***")]
    [InlineData("logs/2024-01-31T12:00.csv", "logs/2024-01-31T12:00.csv")]
    [InlineData(@"C:\ann@lab\x.csv", @"C:\ann@lab\x.csv")]
    public void A_missing_file_is_named_without_secrets(string path, string shown) => Assert.StartsWith(
        $"{shown}: there is no such file.", Assert.Throws<BadInputException>(() => TextFile.Read(path, 1)).Message);

    [Theory]
    [InlineData("import", Url, "--db", "duckdb:a.duckdb")]
    [InlineData("run", Url)]
    [InlineData("gateway", Url)]
    [InlineData("report", Url)]
    [InlineData("model", Url)]
    public async Task No_command_repeats_the_password(params string[] arguments)
    {
        using var folder = new TempFolder();
        using var scits = ChildProcess.Scits(folder.Path, arguments);

        string errors = (await scits.FinishAsync()).Expect(2).Errors;

        Assert.Contains("postgres:***", errors);
        Assert.DoesNotContain("hunter2", errors);
    }
}
