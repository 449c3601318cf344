using System.Security;
using System.Text.RegularExpressions;

namespace SciTS.Gateway.Tests;

public class ForeignServerTests
{
    [Fact]
    public async Task Once_trusted_as_the_log_says_node_opcua_is_stored_over_Basic256Sha256_with_a_user_name()
    {
        using NodeServer server = await NodeServer.StartAsync();
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        using RunningGateway gateway = new RunningGateway($"""
            <OpcUa Name="lab" Endpoint="{server.Endpoint}" Security="SignAndEncrypt" SecurityPolicy="Basic256Sha256"
                   User="{NodeServer.User}" Password="{SecurityElement.Escape(NodeServer.Password)}">
              <Browse Path="Objects/Lab" Interval="0ms"/>
            </OpcUa>
            {RunningGateway.Database(database.Url)}
            """).Start();

        await gateway.Process.SaysAsync("scits trust ");
        string[] command = Regex.Match(gateway.Process.Errors, "scits (trust .*)").Groups[1].Value.Replace("'", "").Split(' ');
        using var trust = ChildProcess.Scits(gateway.Folder.Path, command, ("SCITS_BIN", NativePrograms.Folder));
        (await trust.FinishAsync()).Expect(0);
        await gateway.HealthAsync(health => health.Counter("received") > 20);
        Finished finished = (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync(database.Url);
        AnswerRow[] temperatures = data.SamplesOf("lab.Lab.Temperature");
        Assert.True(temperatures.Length > 10);
        Assert.All(temperatures, row => Assert.Equal(NodeServer.TemperatureAt(row.Time), row.Value));
        Assert.Equal("K", data.Sensors.Single(sensor => sensor.Id == temperatures[0].Sensor).Unit);
        Assert.Equal(
            ["18446744073709551614", "Kr-83m, 5 µA", "[3,-1,4]"],
            data.Events.Select(row => row.Text).Order(StringComparer.Ordinal));
        data.AssertLedgerBalances(finished);
        Assert.DoesNotContain(NodeServer.Password, finished.Errors);
    }
}
