using System.Text;
using SciTS.Databases.InfluxDb;

namespace SciTS.Databases.Tests;

public sealed class InfluxDbTests(SharedScratchDatabases scratches) : OneDatabaseTest(scratches, "influxdb")
{
    [Fact]
    public async Task A_missing_database_is_made_with_the_table()
    {
        await Scratch.DisposeAsync();

        await AssertStartsFromNothingAsync();
    }

    [Fact]
    public async Task The_wait_for_the_timer_that_saves_the_cache_is_no_cost_of_settling()
    {
        await LoadAsync([(At(0), 1, 1.0)]);

        DiskUsage usage = await Table.SettleAsync(Patience, default);

        // The server's timer is set to 3 s, and making sure that it is idle adds 1.5 s.
        Assert.True(usage.Settled);
        Assert.InRange(usage.Watched.TotalSeconds, 2, Patience.TotalSeconds);
    }

    [Fact]
    public async Task The_same_100000_series_start_afresh_after_a_drop_even_while_the_cache_is_being_saved()
    {
        await using ISampleWriter writer = await Database.OpenWriterAsync(SampleTable.Benchmark, default);
        await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);
        await writer.WriteAsync(Ids(0, 300_000).Select(row => (T0 + (row / 100_000), row % 100_000, 1.0)));
        using InfluxSession session = await InfluxSession.OpenAsync(Address, default);
        await WaitForSnapshotAsync(session);

        // Not through the table, whose look at 100,000 series could outlast the snapshot.
        await session.Generation.DropMeasurementAsync("sensor_data", default);
        await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);
        await writer.WriteAsync(Ids(0, 100_000).Select(sensor => (At(1), sensor, 2.0)));

        Assert.Equal([new(T0, 100_000, null, 200_000)], await Table.ChecksumAsync(Micros.Day, within: null, default));
        Assert.Equal([new(At(1), 99_999, 2)], await Database.AskAsync(new RawQuery(AllTime, [99_999])));
    }

    [Fact]
    public async Task A_record_is_never_read_half_written()
    {
        IMonitoringDatabase database = TestDatabases.ResolveMonitoring(Scratch.Url);
        await using IRecordStore reader = await database.OpenRecordsAsync(default);
        await using IRecordStore writer = await database.OpenRecordsAsync(default);
        Task writing = Task.Run(async () =>
        {
            foreach (long key in Ids(0, 150))
            {
                await writer.PutAsync("racing", $"{key}", "whole", default);
                await writer.RemoveAsync("racing", $"{key}", default);
            }
        });

        do
        {
            Assert.All((await reader.ReadAsync("racing", default)).Values, value => Assert.Equal("whole", value));
        }
        while (!writing.IsCompleted);

        await writing;
    }

    [Fact]
    public async Task A_drop_spares_other_measurements()
    {
        await LoadAsync([(T0, 1, 1)]);
        using InfluxSession session = await InfluxSession.OpenAsync(Address, default);
        await session.WriteAsync(Encoding.UTF8.GetBytes($"samples,sensor_id=1 value=5 {T0}"), default);

        await Table.DropAsync(default);
        List<Dictionary<string, string>> spared = await session.QueryAsync("SELECT value FROM samples", default);
        await session.Generation.DropMeasurementAsync("samples", default);

        Assert.Equal("5", Assert.Single(spared)["value"]);
    }

    /// <summary>A snapshot starts by closing the log's segment. Only 1.x shows that.</summary>
    private async Task WaitForSnapshotAsync(InfluxSession session)
    {
        using var patience = new CancellationTokenSource(Patience);
        bool logIsFull = session.Generation is Influx1;
        while (logIsFull)
        {
            await Task.Delay(5);
            logIsFull = false;
            await session.ReadAsync(
                "SHOW STATS FOR 'tsm1_wal'",
                log => logIsFull |= log.Tag("database") == Address.Database
                    && log.Records().Single()["currentSegmentDiskBytes"].Length > 5,
                patience.Token);
        }
    }
}
