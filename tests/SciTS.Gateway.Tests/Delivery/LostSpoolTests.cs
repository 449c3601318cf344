namespace SciTS.Gateway.Tests;

/// <summary>The real program, with an OPC UA server.</summary>
public sealed class LostSpoolTests
{
    private const int Sensors = 20;
    private const long Period = 100 * Micros.Millisecond;

    [Fact]
    public async Task The_servers_history_replaces_a_deleted_spool_and_a_namesake_exits_with_1()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        using var proxy = new FaultyProxy(database.Port);
        using Plant plant = await Plant.StartAsync("--load", $"{Sensors}", "--rate", "10");
        string elements = RunningGateway.LoadOf(plant, "100ms") + RunningGateway.Database(database.UrlVia(proxy.Port));
        using RunningGateway gateway = new RunningGateway(elements).Start();
        await gateway.HealthAsync(health => health.IsHealthy() && health.Stored() > 20 * Sensors);
        proxy.Cut();
        await gateway.HealthAsync(health => health.Waiting() > 30 * Sensors);
        await gateway.StopAsync(ChildProcess.SigKill);
        proxy.Resume();

        Directory.Delete(gateway.Folder.PathOf("spool"), recursive: true);
        await gateway.Start().HealthAsync(health => !health.IsHealthy() && health.ToJsonString().Contains("spool-lost"));
        await gateway.Process.SaysAsync("are filled in from its history");
        long filled = Micros.Now;
        using RunningGateway namesake = new RunningGateway(elements).Start();
        Assert.Contains("Another gateway named test is storing in", (await namesake.Process.FinishAsync()).Expect(1).Errors);
        (await gateway.StopAsync()).Expect(0);

        StoredData data = await StoredData.ReadAsync(database.Url);
        data.AssertWholeLoad(Sensors, Period, until: filled);
        Assert.DoesNotContain(data.Events, row => row.Kind == EventKinds.Gap);
    }
}
