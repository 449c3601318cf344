using System.Text;
using SciTS.Databases.InfluxDb;

namespace SciTS.Databases.Tests;

public sealed class InfluxDbTests(Subject.InfluxDb subject) : ServerContract(subject), IClassFixture<Subject.InfluxDb>
{
    [Fact]
    public async Task A_missing_database_is_made_with_the_table()
    {
        await Scratch.DisposeAsync();

        await AssertStartsFromNothingAsync();
    }

    [Fact]
    public async Task The_same_100000_series_can_be_written_again_right_after_a_drop()
    {
        await using ISampleWriter writer = await Database.OpenWriterAsync(default);
        foreach (double round in new[] { 1.0, 2.0 })
        {
            await Table.DropAsync(default);
            await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);
            await writer.WriteAsync(Ids(1, 100_000).Select(sensor => (T0 + (long)round, sensor, round)));
        }

        Assert.Equal([new(T0, 100_000, null, 200_000)], await Table.ChecksumAsync(Micros.Day, default));
        Assert.Equal([new(T0 + 2, 100_000, 2)], await Database.AskAsync(new RawQuery(AllTime, [100_000])));
    }

    [Fact]
    public async Task A_drop_while_the_cache_is_being_saved_leaves_nothing_behind()
    {
        await LoadAsync(Ids(0, 400_000).Select(row => (T0 + (row / 2000), row % 2000, 1.0)));
        await WaitForSnapshotAsync();

        await Table.DropAsync(default);
        await LoadAsync(Ids(0, 2000).Select(sensor => (At(1), sensor, 1.0)));

        Assert.Equal(2000, await Scratch.CountRowsAsync());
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
    private async Task WaitForSnapshotAsync()
    {
        using InfluxSession session = await InfluxSession.OpenAsync(Address, default);
        using var patience = new CancellationTokenSource(Patience);
        for (bool logIsFull = session.Generation is Influx1; logIsFull; await Task.Delay(5))
        {
            logIsFull = false;
            await session.ReadAsync(
                "SHOW STATS FOR 'tsm1_wal'",
                log => logIsFull |= log.Tag("database") == Address.Database
                    && log.Records().Single()["currentSegmentDiskBytes"].Length > 5,
                patience.Token);
        }
    }
}
