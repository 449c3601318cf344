using System.Text.Json.Nodes;

namespace SciTS.Gateway.Tests;

public class FullSpoolTests
{
    private const int Sensors = 2_000;
    private const long Period = 50 * Micros.Millisecond;

    [Fact]
    public async Task Each_value_of_an_outage_that_overfills_the_spool_is_stored_once_or_lies_in_a_gap()
    {
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        using var proxy = new FaultyProxy(database.Port);
        using Plant plant = await Plant.StartAsync("--load", $"{Sensors}", "--rate", "20", "--no-history");
        string target = RunningGateway.Database(database.UrlVia(proxy.Port));
        using var gateway = new RunningGateway("<Spool MaxSize='1MB'/>" + RunningGateway.LoadOf(plant, "50ms") + target);
        await gateway.Start().HealthAsync(health => health["databases"]![0]!["problem"] is null && health.Stored() > 2 * Sensors);
        proxy.Cut();
        JsonNode full = await gateway.HealthAsync(health => health.Dropped("evicted") > 0);
        await gateway.StopAsync(ChildProcess.SigKill);
        plant.Dispose();
        proxy.Resume();
        await gateway.Start().HealthAsync(health => health["databases"]![0]!["problem"] is null && health.Waiting() < 100);
        (await gateway.StopAsync()).Expect(0);

        Assert.Contains(full["findings"]!.AsArray(), finding => (string?)finding!["key"] == "database clickhouse/evicted");
        StoredData data = await StoredData.ReadAsync(database.Url);
        ILookup<long, AnswerRow> samples = data.Samples.ToLookup(row => row.Sensor);
        ILookup<long, Gap> gaps = data.Events.Select(row => row.AsGap()).OfType<Gap>().ToLookup(gap => gap.Sensor);
        for (int index = 0; index < Sensors; index++)
        {
            long id = SensorInfo.IdOf($"plant.Load.S{index}");
            AnswerRow[] rows = [.. samples[id]];
            Assert.Contains(gaps[id], gap => gap.Reason == "Evicted from the full spool.");
            Assert.True(Array.TrueForAll(rows, row => row.Value == Plant.LoadValue(index, row.Time, Period)));
            Assert.DoesNotContain(rows.Zip(rows.Skip(1)), pair => !IsAccountedFor(pair.First.Time, pair.Second.Time, gaps[id]));
        }
    }

    private static bool IsAccountedFor(long time, long next, IEnumerable<Gap> gaps) =>
        next == time + Period || (next > time && gaps.Any(gap => gap.From < time + Period && gap.Until > next - Period));
}
