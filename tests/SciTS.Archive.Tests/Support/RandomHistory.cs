using NodaTime;

namespace SciTS.Archive.Tests;

/// <summary>Makes up rows and questions about nine weeks in which Europe and Lord Howe Island change their clocks.</summary>
internal sealed class RandomHistory(int seed)
{
    public static readonly long Start = Micros.FromUtc(new DateTime(2022, 2, 10));
    public static readonly long End = Micros.FromUtc(new DateTime(2022, 4, 14));

    private const long Quarter = 15 * Micros.Minute;

    private static readonly long[] ClockChanges =
        [Micros.FromUtc(new DateTime(2022, 3, 27, 1, 0, 0)), Micros.FromUtc(new DateTime(2022, 4, 2, 15, 0, 0))];

    private static readonly string?[] Zones = [null, null, "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kathmandu"];
    private static readonly string[] Texts = ["open", "", "say \"no\" \\ 'twice'", "größer,\nzwei"];

    private static readonly long[] Intervals =
    [
        Micros.Minute, 5 * Micros.Minute, Quarter, Micros.Hour, 2 * Micros.Hour, 9 * Micros.Hour, Micros.Day, 7 * Micros.Day,
        32 * Micros.Day,
    ];

    private readonly Random random = new(seed);

    /// <summary>The moments around which things happen, so that rows, gaps and questions meet.</summary>
    private readonly List<long> busy = [.. ClockChanges];

    public static SensorInfo[] Catalog { get; } =
    [
        Sensor("scits.test.source.plc.up", "plc"),
        Sensor("plc.setpoint", "plc"),
        Sensor("plc.bursts", "plc"),
        Sensor("plc.flaky", "plc"),
        Sensor("plc.mode", "plc"),
        Sensor("plc.silent", "plc"),
        Sensor("bare.constant", "bare"),
        Sensor("bare.mixed", "bare"),
        Sensor("file.flow", "import"),
        Sensor("file.limit", "import"),
    ];

    public static long[] Asked { get; } = [.. Catalog[1..].Select(sensor => sensor.Id)];

    public static long Id(string name) => SensorInfo.IdOf(name);

    /// <summary>Each sensor has a sample at a time only once, since InfluxDB keeps no second one.</summary>
    public (List<Reading> Readings, List<Gap> Gaps) NextRows(long from, long to)
    {
        List<Reading> rows = [];
        List<Gap> gaps = [];
        busy.AddRange(Enumerable.Range(0, 6).Select(_ => random.NextInt64(from, to)));
        for (int i = 0; i < 12; i++)
        {
            long time = Within(from, to);
            rows.AddRange(Enumerable.Range(0, random.Next(12)).Select(n => Number("plc.bursts", time + (n * n * 7_000_001))));
            rows.Add(Any("plc.flaky", Within(from, to), texts: false));
            rows.Add(Any("bare.mixed", Within(from, to), texts: true));
            rows.Add(Any("bare.mixed", rows[^1].Time!.Value + (random.Next(2) * Micros.Minute), texts: true));
            rows.Add(new Reading(Id("plc.mode"), Within(from, to), null, Pick(Texts), null));
            rows.Add(new Reading(Catalog[0].Id, Within(from, to), random.Next(4) == 0 ? 0 : 1, null, null));
        }

        foreach (string sensor in new[] { Catalog[0].Name, Catalog[0].Name, "plc.bursts", "plc.setpoint", "bare.mixed" })
        {
            long time = Within(from, to);
            gaps.Add(new Gap(Id(sensor), time, time + Pick([Micros.Second, 4 * Micros.Minute, Micros.Hour, Micros.Day]), "test"));
        }

        return (rows, gaps);
    }

    /// <summary>The first line sets a limit, which the others leave empty.</summary>
    public (string Csv, List<Reading> Readings) NextFile(long from, long to)
    {
        long[] times = [.. Enumerable.Range(0, 25).Select(_ => Within(from, to)).Distinct().Order()];
        List<Reading> rows = [.. times.Select(time => Number("file.flow", time))];
        Reading limit = Number("file.limit", times[0]);
        IEnumerable<string> lines = rows.Select((row, i) =>
            FormattableString.Invariant($"{Micros.ToIso(times[i])},{row.Number},{(i == 0 ? limit.Number : null)}\n"));
        string csv = "time,file.flow,file.limit\n" + string.Concat(lines);
        busy.Add(times[^1]);
        return (csv, [.. rows, limit]);
    }

    public long NextTime() => Within(Start - (3 * Micros.Day), End + (3 * Micros.Day));

    public long[] NextSensors() => [.. Asked.OrderBy(_ => random.Next()).Take(Pick([1, 4, Asked.Length, Asked.Length]))];

    public TrendRequest NextTrend()
    {
        string? zone = Pick(Zones);
        long interval = zone is null && random.Next(4) == 0 ? random.NextInt64(Micros.Second, Micros.Day) : Pick(Intervals);
        long middle = NextTime();
        long reach = Math.Min(20 * interval, 300 * Micros.Day);
        var range = new TimeRange(middle - random.NextInt64(reach), middle + Quarter + random.NextInt64(reach));
        range = random.Next(3) == 0 ? range : new TimeRange(Micros.Bucket(range.From, Quarter), Micros.Bucket(range.To, Quarter));
        return new TrendRequest(NextSensors(), range, interval)
        {
            Zone = zone is null ? null : DateTimeZoneProviders.Tzdb[zone],
            ByTime = random.Next(2) == 0,
        };
    }

    private static SensorInfo Sensor(string name, string source) => new(Id(name), name, source);

    private T Pick<T>(IReadOnlyList<T> items) => items[random.Next(items.Count)];

    private long Within(long from, long to)
    {
        long near = Pick(busy) + random.NextInt64(-Micros.Hour, Micros.Hour);
        long time = random.Next(4) > 0 && near >= from && near < to ? near : random.NextInt64(from, to);
        return Math.Max(from, Micros.Bucket(time, Pick([1, 1, Micros.Minute, Quarter])));
    }

    private Reading Number(string sensor, long time) => new(Id(sensor), time, random.Next(-4_000, 4_000) / 8.0, null, null);

    private Reading Any(string sensor, long time, bool texts) => random.Next(texts ? 8 : 6) switch
    {
        0 => new Reading(Id(sensor), time, null, null, UnknownReason.Bad),
        1 => new Reading(Id(sensor), time, null, null, Pick([UnknownReason.Uncertain, UnknownReason.NotFinite])),
        >= 6 => new Reading(Id(sensor), time, null, Pick(Texts), null),
        _ => Number(sensor, time),
    };
}
