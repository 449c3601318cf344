namespace SciTS.Stack.Tests;

/// <summary>The alert rules on what the real chain has stored.</summary>
[Collection(nameof(Chain))]
public sealed class AlertTests(Chain chain)
{
    private const string Unwatched = "The alert rules overlook a sensor";

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task The_loss_alert_fires_for_the_loss_and_neither_before_it_nor_for_the_restart_after_it(string server)
    {
        AlertRule loss = AlertRule.Of(chain.Servers.Sources[server], "Packet loss");

        Assert.Empty(await loss.FiringAsync(chain.Calm));
        Assert.Equal(
            ["Packet loss: daq.Receiver.Total.LostPackets", "Packet loss: daq.Receiver.Total.Sequence.MissingEvents"],
            (await loss.FiringAsync(chain.Lossy)).Order());
        Assert.Empty(await loss.FiringAsync(chain.End, since: chain.Troubled));
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task Each_other_alert_names_its_fault_while_that_lasts(string server)
    {
        var faults = new Dictionary<string, string>
        {
            ["Source down"] = "scits.stack.source.plant.up",
            ["Growing backlog"] = "scits.stack.database.timescale.lag_seconds",
            ["Dropped samples"] = "scits.stack.database.postgres.dropped.refused",
            ["Sensor alarm"] = "scits.stack.alarms.active",
        };
        IEnumerable<AlertRule> rules = AlertRule.AllOf(chain.Servers.Sources[server]);
        foreach (AlertRule rule in rules.Where(rule => rule.Title is not ("Packet loss" or "Gateway stopped" or Unwatched)))
        {
            Assert.True(faults.Remove(rule.Title, out string? sensor), $"Nothing tests {rule.Title}.");
            Assert.DoesNotContain($"{rule.Title}: {sensor}", await rule.FiringAsync(chain.Calm));
            Assert.Contains($"{rule.Title}: {sensor}", await rule.FiringAsync(chain.Troubled));
            Assert.DoesNotContain($"{rule.Title}: {sensor}", await rule.FiringAsync(chain.End, since: chain.Mended));
        }

        Assert.Empty(faults);
    }

    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task A_gateway_that_has_stopped_is_named(string server)
    {
        string[][] firing = await Task.WhenAll(
            AlertRule.AllOf(chain.Servers.Sources[server]).Select(rule => rule.FiringAsync(chain.End + 3_600_000)));

        Assert.Equal([AlertRule.NoData, "Gateway stopped: scits.stack.spool.up"], firing.SelectMany(alerts => alerts));
    }

    /// <summary>The rules for InfluxDB know only the stack's gateway, so that is the one that stops.</summary>
    [Theory]
    [MemberData(nameof(DataSource.Servers), MemberType = typeof(DataSource))]
    public async Task One_stopped_gateway_is_noticed_while_another_goes_on(string server)
    {
        await using ScratchDatabase scratch = await ScratchDatabase.CreateAsync(server);
        await using DataSource source = await DataSource.OpenAsync(scratch);
        (SensorInfo stopped, SensorInfo running) =
            (PlantedHistory.Info("scits.stack.spool.up"), PlantedHistory.Info("scits.other.spool.up"));
        long stop = Micros.Now - Micros.Hour;
        using var samples = new SampleBatch(0);
        for (long time = stop - (5 * Micros.Minute); time < stop + (30 * Micros.Minute); time += 5 * Micros.Second)
        {
            samples.Add(time, running.Id, 1);
            if (time <= stop)
            {
                samples.Add(time, stopped.Id, 1);
            }
        }

        await using IMonitoringWriter writer =
            await TestDatabases.ResolveMonitoring(scratch.Url).OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync([stopped, running], default);
        await writer.WriteAsync(new DeliveryKey("samples", 0, samples.Count), samples, default);

        AlertRule rule = AlertRule.Of(source, "Gateway stopped");
        Assert.Empty(await rule.FiringAsync((stop / 1000) + 50_000));
        Assert.Equal([$"Gateway stopped: {stopped.Name}"], await rule.FiringAsync((stop / 1000) + 100_000));
        Assert.Equal([$"Gateway stopped: {stopped.Name}"], await rule.FiringAsync((stop / 1000) + 1_500_000));
    }

    [Fact]
    public async Task The_ids_that_the_influxdb_rules_name_are_those_that_scits_query_lists()
    {
        using var query =
            ChildProcess.Scits(Repository.Root, ["query", "sensors", "--db", chain.Servers.Databases["influxdb"].Url]);
        string[] listed = (await query.FinishAsync()).Expect(0).Output.Split('\n');

        Assert.Empty(File.ReadLines(Repository.PathOf("dashboards/influxdb-sensors.csv"))
            .Except(listed.Select(row => string.Join(',', row.Split(',').Take(2)))));
    }
}
