using System.Globalization;
using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests;

public sealed class GatewayTests
{
    [Fact]
    public async Task The_packet_count_that_was_sent_comes_back_from_clickhouse()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        const string Data = "-m energy-histo -s 64 --bins 16";
        using var receiver = new Receiver($"--no-control -q 0-1 --linger 60 {Data}");
        await receiver.ReadyAsync();
        using RunningGateway gateway = new RunningGateway(
            $"""
            <OpcUa Name="daq" Endpoint="opc.tcp://127.0.0.1:{receiver.OpcUaPort}" Security="None">
              <Browse Path="Objects/Receiver"/>
            </OpcUa>
            {RunningGateway.Database(database.Url)}
            """).Start();
        await gateway.HealthAsync(health => health.Counter("received") > 0);

        async Task<double[]> QueryAsync(string counter)
        {
            using var query = ChildProcess.Scits(
                receiver.Folder.Path, ["query", "Q1", "--db", database.Url, "--sensors", $"daq.Receiver.{counter}"]);
            string[] rows = (await query.FinishAsync()).Output.Split('\n', StringSplitOptions.RemoveEmptyEntries);
            return [.. rows.Skip(1).Select(row => double.Parse(row.Split(',')[^1], CultureInfo.InvariantCulture))];
        }

        JsonNode sent = await receiver.DetectAsync($"{Data} --tiles 4 --duration 2 --rate 200 --skip 0.1");
        receiver.Process.Signal(ChildProcess.SigTerm);
        const double Closed = 4;
        await Eventually.TrueAsync(async () => (await QueryAsync("State")).Contains(Closed), () => gateway.Process.Errors);
        (await gateway.StopAsync()).Expect(0);
        (await receiver.Process.FinishAsync()).Expect(0);

        Assert.Equal(sent.Count("packets"), (await QueryAsync("Total.Packets"))[^1]);
        Assert.Contains(await QueryAsync("Total.DispatchLatency.P99"), nanoseconds => nanoseconds > 0);
        double[] unchanging = await QueryAsync("Queue1.Lost.RingFull");
        Assert.True(unchanging.Length >= 2 && unchanging.All(value => value == 0));
    }
}
