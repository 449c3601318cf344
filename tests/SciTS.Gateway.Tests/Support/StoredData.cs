using System.Globalization;
using System.Text.RegularExpressions;

namespace SciTS.Gateway.Tests;

/// <summary>All that a database's monitoring tables hold.</summary>
/// <param name="Events">Without those of health alarms, as the machine's speed decides whether a fault lasts long enough.</param>
internal sealed record StoredData(IReadOnlyList<SensorInfo> Sensors, List<AnswerRow> Samples, List<SensorEvent> Events)
{
    public int HealthEvents { get; private init; }

    public int Rows => Samples.Count + Events.Count + HealthEvents;

    public static async Task<StoredData> ReadAsync(string url)
    {
        var always = new TimeRange(0, Micros.MaxTime);
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring(url);
        await using IMonitoringReader reader = await database.OpenMonitoringReaderAsync(default);
        await using IQueryReader queries = await database.OpenReaderAsync(SampleTable.Monitoring, default);
        var data = new StoredData(await reader.ReadSensorsAsync(default), [], []);
        await reader.ReadEventsAsync(always, null, data.Events.Add, default);
        await queries.ReadAsync(new RawQuery(always, [.. data.Sensors.Select(sensor => sensor.Id)]), data.Samples.Add, default);
        return data with { HealthEvents = data.Events.RemoveAll(row => row.Kind is EventKinds.Finding or EventKinds.Resolved) };
    }

    public AnswerRow[] SamplesOf(string name) =>
        [.. Samples.Where(row => row.Sensor == Sensors.Single(sensor => sensor.Name == name).Id)];

    /// <summary>
    /// Each of the plant's load sensors has every tick from its first until after <paramref name="until"/>, once and right.
    /// </summary>
    public void AssertWholeLoad(int sensors, long period, long until, string source = "plant")
    {
        ILookup<long, AnswerRow> bySensor = Samples.ToLookup(row => row.Sensor);
        for (int index = 0; index < sensors; index++)
        {
            AnswerRow[] rows = [.. bySensor[SensorInfo.IdOf($"{source}.Load.S{index}")]];
            Assert.True(rows is [.., var last] && last.Time >= until - period, $"S{index} ends early.");
            Assert.Equal(
                Enumerable.Range(0, rows.Length).Select(tick => rows[0].Time + (tick * period))
                    .Select(time => (time, Plant.LoadValue(index, time, period))),
                rows.Select(row => (row.Time, row.Value!.Value)));
        }
    }

    /// <summary>
    /// The ledger that the gateway logged last has nothing waiting or dropped, and counts exactly the rows that are here.
    /// </summary>
    public void AssertLedgerBalances(Finished gateway) => Assert.Equal(
        string.Create(
            CultureInfo.InvariantCulture, $"{Rows} received = {Rows} stored + 0 waiting + 0 evicted + 0 refused + 0 damaged."),
        Regex.Matches(gateway.Errors, @"Stopped\. \S+ (.*)").Last().Groups[1].Value);
}
