using SciTS.Archive.Importing;

namespace SciTS.Import.Tests;

/// <summary>The first value of a sensor and time stays, and each other one is one conflict event, on every database.</summary>
public class RepeatTests
{
    /// <summary>A minute before February 2024, so that the rows lie in two partitions.</summary>
    private const long Start = 1_706_745_540 * Micros.Second;

    [Theory]
    [MemberData(nameof(ImportTarget.EachDatabase), MemberType = typeof(ImportTarget))]
    public async Task Interrupted_repeated_and_overlapping_imports_follow_the_rule(string name)
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync(name);
        Sample[] first = Shuffled(seed: 1, seconds: 100);
        Sample[] longer = [.. Shuffled(seed: 2, seconds: 120), .. first];

        using var interruption = new CancellationTokenSource();
        archive.OnPortion = interruption.Cancel;
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => archive.ImportAsync(Lines(first), 170, interruption.Token));
        Assert.Contains("Run it again", archive.Warnings.Last());

        ImportReport rest = await archive.ImportAsync(Lines(first), samplesAtOnce: 170);
        Assert.Equal(Outcome(first), await archive.ReadAllAsync());
        Assert.All([rest.Stored, rest.AlreadyStored], count => Assert.InRange(count, 1, first.Length));

        ImportReport again = await archive.ImportAsync(Lines(first));
        int places = first.DistinctBy(sample => (sample.Time, sample.Sensor)).Count();
        int different = first.Distinct().Count();
        Assert.Equal((0, places, first.Length - different, different - places), Counts(again));

        await archive.ImportAsync(Lines(longer));
        Assert.Equal(Outcome([.. first, .. longer]), await archive.ReadAllAsync());
    }

    [Theory]
    [InlineData("clickhouse")]
    [InlineData("postgres")]
    public async Task Rows_that_were_removed_are_stored_again_each_time(string name)
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync(name);
        Sample[] samples = [new(Start, "a", 1), new(Start, "a", 2), new(Start, "b", 3), new(Start, "c", 4)];
        for (int round = 0; round < 3; round++)
        {
            Assert.Equal((3, 0, 0, 1), Counts(await archive.ImportAsync(Lines(samples))));
            Assert.Equal(Outcome(samples), await archive.ReadAllAsync());

            await using IMonitoringWriter writer = await archive.Database.OpenMonitoringWriterAsync(default);
            await (name == "clickhouse"
                ? archive.Scratch.ExecuteAsync("ALTER TABLE samples DELETE WHERE 1 SETTINGS mutations_sync = 1")
                : writer.ExpireAsync(new TimeRange(0, Start + (90 * Micros.Day)), default));
        }
    }

    /// <summary>Each finds the rows missing while the other's write is on its way, as after a kill.</summary>
    [Theory]
    [InlineData("clickhouse")]
    [InlineData("clickhouse-cluster")]
    [InlineData("postgres")]
    public async Task Two_imports_of_one_file_at_once_store_it_once(string name)
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync(name);
        await archive.ImportAsync([]);
        Sample[] samples = Shuffled(seed: 3, seconds: 100);

        await Task.WhenAll(archive.ImportAsync(Lines(samples)), archive.ImportAsync(Lines(samples)));

        Assert.Equal(Outcome(samples), await archive.ReadAllAsync());
    }

    [Fact]
    public async Task A_gateways_sensors_keep_their_ids_and_values()
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync("duckdb");
        var own = new SensorInfo(Id: 7, "hv", "plant", "ns=2;s=HV", "V");
        await using (IMonitoringWriter writer = await archive.Database.OpenMonitoringWriterAsync(default))
        {
            using var batch = new SampleBatch(2);
            batch.Add(Start, own.Id, 1);
            batch.Add(Start, own.Id, 2);
            await writer.RegisterAsync([own, new SensorInfo(SensorInfo.IdOf("taken"), "holder", "plant")], default);
            await writer.WriteAsync(new DeliveryKey("gateway", 0, 2), batch, default);
        }

        ImportReport report = await archive.ImportAsync(
            Lines([new(Start, "hv", 2), new(Start, "hv", 1), new(Start, "hv", 3), new(Start + 1, "hv", 4)]));

        Assert.Equal((1, 2, 0, 1), Counts(report));
        Assert.Equal([own], (await archive.ReadSensorsAsync()).Where(sensor => sensor.Name == "hv"));
        var error = await Assert.ThrowsAsync<BadInputException>(() => archive.ImportAsync(Lines([new(Start, "taken", 1)])));
        Assert.Contains("which \"holder\" has", error.Message);
    }

    [Fact]
    public async Task Values_past_the_limit_for_one_time_are_counted()
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync("influxdb");
        Sample[] samples =
            [.. Enumerable.Range(0, PortionCutter.MostValuesAtOneTime + 5).Select(value => new Sample(Start, "a", value))];

        Assert.Equal((1, 0, 0, samples.Length - 1), Counts(await archive.ImportAsync(Lines(samples), samplesAtOnce: 10)));
        Assert.Equal(Outcome(samples[..PortionCutter.MostValuesAtOneTime]), await archive.ReadAllAsync());
        Assert.Contains("more than 1000 values", archive.Warnings.Last());
    }

    [Fact]
    public async Task A_database_that_keeps_nothing_fails_the_import()
    {
        await using ImportTarget archive = await ImportTarget.CreateAsync("postgres");
        await archive.ImportAsync([]);
        await archive.Scratch.ExecuteAsync("""
            CREATE FUNCTION discard() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
            CREATE TRIGGER discard BEFORE INSERT ON samples FOR EACH ROW EXECUTE FUNCTION discard()
            """);

        var error = await Assert.ThrowsAsync<DatabaseException>(() => archive.ImportAsync(Lines([new(Start, "a", 1)])));

        Assert.Contains("does not keep them all", error.Message);
    }

    [Theory]
    [InlineData(3)]
    [InlineData(64)]
    [InlineData(500)]
    [InlineData(1_000)]
    public void The_sorter_keeps_the_order_of_lines_however_many_runs_it_merges(int runLength)
    {
        var random = new Random(runLength);
        RecordedSample[] samples =
            [.. Enumerable.Range(0, 1_000).Select(line => new RecordedSample(random.Next(50), 0, random.Next(3), line))];
        using var sorter = new SampleSorter(runLength);

        Array.ForEach(samples, sorter.Add);

        Assert.Equal(
            samples.OrderBy(sample => (sample.Time, sample.Sensor)).Select(sample => sample.Line),
            sorter.Sorted().Select(sample => sample.Line));
    }

    private static Sample[] Shuffled(int seed, int seconds)
    {
        var random = new Random(seed);
        return [.. Enumerable.Range(0, 500).Select(_ =>
            new Sample(Start + (random.Next(seconds) * Micros.Second), $"s{random.Next(4)}", random.Next(4)))];
    }

    private static IEnumerable<string> Lines(Sample[] samples) =>
        samples.Select(sample => $"{Micros.ToIso(sample.Time)},{sample.Sensor},{sample.Value}");

    private static (long, long, long, long) Counts(ImportReport report) =>
        (report.Stored, report.AlreadyStored, report.Repeats, report.Conflicts);

    private static IEnumerable<string> Outcome(Sample[] samples) => samples
        .Distinct()
        .GroupBy(sample => (sample.Time, sample.Sensor))
        .SelectMany(group => group.Select((sample, place) =>
            Recording.Row(sample.Time, sample.Sensor, $"{(place > 0 ? "conflict " : "")}{sample.Value}")))
        .Order(StringComparer.Ordinal);

    private sealed record Sample(long Time, string Sensor, int Value);
}
