using System.Globalization;
using System.Text.Json.Nodes;
using System.Xml.Linq;
using SciTS.Core;

namespace SciTS.Release.Tests;

/// <summary>The monitoring tables, the kept benchmark table and the verbs' table that a release left in one database.</summary>
public abstract class TablesTests(string name) : StoredDataTest
{
    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task The_monitoring_tables_give_every_row_and_take_new_ones(string release)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        await Dumps.RestoreAsync(release, name, database);

        await AssertEveryRowAsync(database.Url, Pinned.Fixture(release, "tables"));

        Folder.Write("more.csv", "time,archive.flow\n2022-01-31T23:59:59.999999Z,0.1\n2022-03-01T00:00:00Z,5\n");
        (await ScitsAsync("import", "more.csv", "--db", database.Url)).Expect(0);
        Finished flow = await ScitsAsync("query", "Q1", "--db", database.Url, "--sensors", "archive.flow");
        Assert.Equal(
            ["-1.7976931348623157E+308", "0.1", "2.2250738585072014E-308", "5"],
            CsvTable.Parse(flow.Expect(0).Output).Cells("value"));
    }

    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task The_monitoring_tables_gain_summaries_from_a_gateway_and_answer_alike_before_and_after(string release)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        await Dumps.RestoreAsync(release, name, database);
        string url = name == "duckdb" ? CopyOfFile(database) : database.Url;
        var plate = new PinnedSensor(release, "cold.plate");
        await AssertMeanAsync();

        string absentSource = $"<Glances Name='{TodaysGateway}' Url='http://127.0.0.1:{FreePort.Next()}'/>";
        using var gateway = new RunningGateway(absentSource + RunningGateway.Database(url), TodaysGateway);
        await gateway.Start().HealthAsync(health => health["databases"]![0]!["ledger"] is not null && health.Stored() > 0);
        await Eventually.TrueAsync(AreSummarisedAsync, () => gateway.Process.Errors);
        await AssertMeanAsync();

        string range = $"from={Micros.ToIso(plate.Quarter.From)}&to={Micros.ToIso(plate.Quarter.To)}";
        (_, string numbers) = await gateway.GetAsync($"/api/samples.csv?sensor={plate.Id}&{range}");
        Assert.Equal(plate.Values, CsvTable.Parse(numbers).Cells("value"));
        (await gateway.StopAsync()).Expect(0);
        await AssertEveryRowAsync(url, Pinned.Fixture(release, "tables"));

        async Task AssertMeanAsync()
        {
            Finished trend = await ScitsAsync(
                "query", "trend", "--db", url, "--sensors", "cold.plate", "--interval", "15m",
                "--from", Micros.ToIso(plate.Quarter.From), "--to", Micros.ToIso(plate.Quarter.To));
            string mean = Assert.Single(CsvTable.Parse(trend.Expect(0).Output).Cells("value"));
            Assert.Equal(plate.WeightedMean(), double.Parse(mean, CultureInfo.InvariantCulture), tolerance: 1e-9);
        }

        async Task<bool> AreSummarisedAsync()
        {
            await using IRecordStore records = await TestDatabases.ResolveMonitoring(url).OpenRecordsAsync(default);
            return (await SummaryRecords.ReadAsync(records, default)).Progress.Until >= plate.Quarter.To;
        }
    }

    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task The_manifest_and_the_verbs_ledger_vouch_for_their_tables(string release)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync(name);
        await Dumps.RestoreAsync(release, name, database);

        Finished run = (await QueryKeptTableAsync(release, database)).Expect(0);
        Assert.DoesNotContain("loading", run.Errors);
        JsonNode results = JsonNode.Parse(File.ReadAllText(Folder.PathOf("results/results.json")))!;
        Assert.Equal([true, true], results["runs"]![0]!["steps"]!.AsArray().Select(step => (bool)step!["verified"]!));

        Finished read = await ScitsAsync("read", "--config", Pinned.Fixture(release, "tables/App.config"), "--db", database.Url);
        Assert.Matches(@"\bverified", read.Expect(0).Output);
        Assert.DoesNotContain("unverified", read.Errors);
        // Two sensors, each with 60 rows from populateShort+1 and 10 from write.
        Assert.Contains("140", CsvTable.Load(Folder.PathOf("MetricsRead.csv")).Cells("SucceededDataPoints"));
    }

    protected Task<Finished> QueryKeptTableAsync(string release, ScratchDatabase database)
    {
        XElement workload = XElement.Load(Pinned.Fixture(release, "tables/kept.xml"));
        workload.Elements("Ingestion").Remove();
        workload.Save(Folder.PathOf("queries.xml"));
        return ScitsAsync("run", "queries.xml", "--db", database.Url, "--keep", "--glances", "none", "--out", "results");
    }

    /// <summary>This process made the scratch file, so it would open that itself instead of asking the gateway.</summary>
    private string CopyOfFile(ScratchDatabase database)
    {
        File.Copy(database.Url["duckdb:".Length..], Folder.PathOf("copy.duckdb"));
        return $"duckdb:{Folder.PathOf("copy.duckdb")}";
    }
}

[Trait("Suite", "Fast")]
public sealed class DuckDbTablesTests() : TablesTests("duckdb")
{
    /// <summary>A manifest that was misread would have the table loaded afresh, and every answer would be right.</summary>
    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task It_is_the_kept_rows_that_are_checked(string release)
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("duckdb");
        await Dumps.RestoreAsync(release, "duckdb", database);
        await database.ExecuteAsync("UPDATE sensor_data SET value = value + 1 WHERE sensor_id = 1");

        Assert.Equal(3, (await QueryKeptTableAsync(release, database)).ExitCode);
    }
}

public sealed class ClickHouseTablesTests() : TablesTests("clickhouse");

public sealed class ShardedClickHouseTablesTests() : TablesTests("clickhouse-cluster");

public sealed class InfluxDbTablesTests() : TablesTests("influxdb");

public sealed class PostgresTablesTests() : TablesTests("postgres");

public sealed class TimescaleTablesTests() : TablesTests("timescale");
