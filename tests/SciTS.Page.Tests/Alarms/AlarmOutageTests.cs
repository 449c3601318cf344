namespace SciTS.Page.Tests;

public class AlarmOutageTests
{
    [Fact]
    public async Task Alarms_follow_a_real_server_through_its_outage_and_a_restart_of_the_gateway()
    {
        string[] options = ["--oddities", "--history-since", "0"];
        using Plant plant = await Plant.StartAsync(options);
        using RunningGateway gateway = new RunningGateway($"""
            <OpcUa Name='plant' Endpoint='{plant.Endpoint}' Security='None'>
              <Browse Path='Objects/Oddities/GoodClamped' High='3' StaleAfter='1s'/>
              <Sensor Name='absent' Node='nsu={Plant.Namespace};s=Absent' StaleAfter='1s'/>
            </OpcUa>
            <Database Url='duckdb:monitor.duckdb'/>
            """).Start();
        await gateway.Process.SaysAsync("GoodClamped: high at 4, above 3.");
        await StandAsync(2);
        plant.Kill();
        await StandAsync(3);
        (await gateway.StopAsync()).Expect(0);
        Assert.Equal(3, (int)(await gateway.Start().HealthAsync())["activeAlarms"]!);
        await plant.RestartAsync(options);
        await StandAsync(2);
        Assert.Contains("scits_alarms_active 2", (await gateway.GetAsync("/metrics")).Body);
        (await gateway.StopAsync()).Expect(0);

        List<SensorEvent> events = [];
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring("duckdb:monitor.duckdb", gateway.Folder.Path);
        await using IMonitoringReader reader = await database.OpenMonitoringReaderAsync(default);
        await reader.ReadEventsAsync(new TimeRange(0, Micros.MaxTime), null, events.Add, default);
        Assert.Equal(["alarm"], KindsOf("absent", "stale"));
        Assert.Equal(["alarm"], KindsOf("plant.Oddities.GoodClamped", "high"));
        // On a busy machine the very first value can be late too.
        Assert.Matches("^(alarm clear ?)+$", string.Join(' ', KindsOf("plant.Oddities.GoodClamped", "stale")));
        Assert.Contains(await reader.ReadSensorsAsync(default), sensor => sensor.Name == "scits.test.alarms.active");

        Task StandAsync(int alarms) => gateway.HealthAsync(health => (int)health["activeAlarms"]! == alarms);

        IEnumerable<string> KindsOf(string sensor, string condition) => events
            .Where(row => row.Sensor == SensorInfo.IdOf(sensor) && row.Text.StartsWith(condition, StringComparison.Ordinal))
            .Select(row => row.Kind);
    }
}
