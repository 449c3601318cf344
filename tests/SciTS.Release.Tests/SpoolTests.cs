using System.Text.Json.Nodes;

namespace SciTS.Release.Tests;

public sealed class SpoolTests : StoredDataTest
{
    /// <summary>The release had delivered all its rows to "duckdb", and none to "waiting".</summary>
    [Theory]
    [MemberData(nameof(EachRelease))]
    public async Task Waiting_rows_are_delivered_once_and_the_alarm_still_stands(string release)
    {
        string fresh = $"duckdb:{Folder.PathOf("fresh.duckdb")}";
        string filled = $"duckdb:{Folder.PathOf("filled.duckdb")}";
        string elements = $"""
            <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:{FreePort.Next()}" Security="None">
              <Sensor Name="cold.plate" Node="nsu=urn:scits:plant;s=Cryostat.ColdPlateTemperature" High="1"/>
            </OpcUa>
            <Database Name="waiting" Url="{fresh}"/>
            <Database Name="duckdb" Url="{filled}"/>
            """;
        using var gateway = new RunningGateway(elements, TodaysGateway);
        Pinned.Unpack(Pinned.Fixture(release, "spool/spool.db.gz"), gateway.Folder.PathOf("spool/spool.db"));
        Pinned.Unpack(Pinned.Fixture(release, "tables/duckdb.gz"), Folder.PathOf("filled.duckdb"));
        CsvTable events = CsvTable.Load(Pinned.Fixture(release, "spool/events.csv"));
        int rows = events.Rows.Length + CsvTable.Load(Pinned.Fixture(release, "spool/samples.csv")).Rows.Length;

        JsonNode health = await gateway.Start().HealthAsync(now => now.Stored(0) > rows && now.Stored(1) == now.Stored(0));
        JsonNode overview = JsonNode.Parse((await gateway.GetAsync("/api/overview")).Body)!;
        (await gateway.StopAsync()).Expect(0);

        Assert.Equal(1, (int)health["activeAlarms"]!);
        JsonNode alarm = Assert.Single(overview["alarms"]!.AsArray())!;
        Assert.Equal("cold.plate", (string?)alarm["name"]);
        Assert.Equal(
            events.Cells("text").Single(text => text.StartsWith("high", StringComparison.Ordinal)), (string?)alarm["text"]);
        Assert.Null(alarm["until"]);
        await AssertEveryRowAsync(fresh, Pinned.Fixture(release, "spool"));
        await AssertEveryRowAsync(filled, Pinned.Fixture(release, "tables"));
    }
}
