using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using SciTS.Gateway.Alarms;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>What people do while the default gateway runs: it has a DuckDB file, here also a token.</summary>
public sealed class BesideAGatewayTests : IAsyncLifetime, IDisposable
{
    private const string Token = "se/cret+1";

    private readonly TempFolder folder = new();
    private ScriptedGateway gateway = null!;

    private string Host => gateway.Http.BaseAddress!.Authority;

    public async Task InitializeAsync()
    {
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring($"duckdb:{folder.PathOf("monitor.duckdb")}");
        gateway = await ScriptedGateway.StartAsync([database], Token, [new AlarmRule("*.Helium*", new AlarmLimits(Low: 60))]);
        long now = Micros.Now;
        await gateway.PublishAsync(
            gateway.Announce("plant.Cryostat.HeliumLevel", "%"), [(now - (3 * Micros.Day), 80), (now - Micros.Minute, 56)]);
        await gateway.PublishAsync(gateway.Announce("plant.Vacuum.Gauge1", "mbar"), [(now - (3 * Micros.Day), 1e-9)]);
        await gateway.SettleAsync();
    }

    public async Task DisposeAsync() => await gateway.DisposeAsync();

    public void Dispose() => folder.Dispose();

    [Theory]
    [InlineData("query.md")]
    [InlineData("api.md")]
    public async Task The_examples_of_the_manual_run(string page)
    {
        string text = File.ReadAllText(Repository.PathOf($"docs/{page}")).Replace("127.0.0.1:9480", Host);
        string[] shell = BlocksIn(text, "sh");
        string[] python = BlocksIn(text, "python");
        Assert.NotEmpty(shell);
        Assert.NotEmpty(python);
        folder.Write("examples.py", string.Concat(python));

        Finished all = (await ShellAsync($"{string.Concat(shell)}\necho PYTHON\n'{Python.Program}' examples.py")).Expect(0);

        Assert.All(all.Output.Split("PYTHON"), printed => Assert.Matches(@"HeliumLevel[\s\S]*\b56\b", printed));
    }

    [Fact]
    public async Task An_import_goes_through_the_gateway_and_both_ways_read_it_alike()
    {
        folder.Write("old.csv", "time,a,b\n2024-01-01T00:00:00Z,1,2\n2024-01-01T01:00:00.5Z,3,\n");

        Finished all = await ShellAsync($$"""
            scits import old.csv --db duckdb:monitor.duckdb >/dev/null 2>&1
            for db in duckdb:monitor.duckdb http://{{Host}}; do
                scits query Q1 --db $db --sensors '?' --from '2024-01-01 00:30'
            done
            """);

        const string Rows = "time,sensor,value\n2024-01-01T01:00:00.5Z,a,3\n";
        Assert.Equal(Rows + Rows, all.Expect(0).Output);
        Assert.Equal(2, Regex.Count(all.Errors, "(?m)^note: Q1 sees only samples, .* held by b. scits query trend"));
        Assert.True(OperatingSystem.IsWindows()
            || File.GetUnixFileMode(folder.PathOf("monitor.duckdb.sock")) == (UnixFileMode.UserRead | UnixFileMode.UserWrite));
    }

    [Theory]
    [InlineData("query alarms", ":se%2Fcret+1@HOST", 0, "plant.Cryostat.HeliumLevel,low,")]
    [InlineData("query alarms", "HOST?token=se/cret+1&database=x", 2, "database: Name one of duckdb")]
    [InlineData("query alarms", ":wrong-cret@HOST", 1, "refuses the token")]
    [InlineData("query alarms", ":se/cret+1@HOST", 2, "percent-encoded")]
    [InlineData("mark a --from now", ":se%2Fcret+1@HOST", 2, "only reads")]
    public async Task A_token_in_the_address_is_never_shown(string command, string address, int exitCode, string expected)
    {
        string url = "http://" + address.Replace("HOST", Host, StringComparison.Ordinal);

        Finished result = (await ShellAsync($"SCITS_TOKEN= scits {command} --db '{url}'")).Expect(exitCode);

        Assert.Contains(expected, result.Output + result.Errors);
        Assert.DoesNotContain("cret", result.Output + result.Errors);
    }

    [Fact]
    public async Task Sensors_are_searched_and_browsed_with_their_present_values()
    {
        foreach (string name in (string[])["a.Level.x", "a.SubLevel", "b.level", "level", "Level"])
        {
            gateway.Announce(name);
        }

        JsonNode found = await gateway.GetAsync("api/v1/sensors?search=level&limit=5&values");
        Assert.Equal(["level", "Level", "b.level", "a.SubLevel", "plant.Cryostat.HeliumLevel"], NamesIn(found));
        Assert.Equal((6, true), ((int)found["total"]!, (bool)found["more"]!));
        Assert.Equal((56, "%"), ((double)found["rows"]![4]!["value"]!, (string)found["rows"]![4]!["unit"]!));
        Assert.Equal(["a.Level.", "a.SubLevel"], NamesIn(await gateway.GetAsync("api/v1/tree?under=a")));
        Assert.Equal(["plant.Vacuum."], NamesIn(await gateway.GetAsync("api/v1/tree?under=plant.&offset=1")));

        static IEnumerable<string> NamesIn(JsonNode answer) => answer["rows"]!.AsArray().Select(row => (string)row!["name"]!);
    }

    private static string[] BlocksIn(string page, string language) =>
        [.. Regex.Matches(page, $"(?ms)^```{language}\n(.*?)^```").Select(block => block.Groups[1].Value)];

    private async Task<Finished> ShellAsync(string script)
    {
        using var shell = new ChildProcess(
            "bash",
            ["-eo", "pipefail", "-c", $$"""scits() { dotnet "$TOOL" "$@"; }; {{script}}"""],
            folder.Path,
            ("TOOL", Path.Combine(AppContext.BaseDirectory, "scits.dll")),
            ("SCITS_TOKEN", Token),
            ("no_proxy", "127.0.0.1"));
        return await shell.FinishAsync();
    }
}
