namespace SciTS.Testing;

public enum Resolution
{
    /// <summary>None to four decimal places, computed as a count times a step.</summary>
    Stepped,

    /// <summary>32-bit floats, as most PLCs have them.</summary>
    Plc,

    /// <summary>Noise in every bit of a double.</summary>
    Full,
}

/// <summary>
/// Seeded samples like a plant's: hashed ids, levels from 0.1 to 1,000 with 1% of noise, and times that jitter.
/// </summary>
/// <param name="Jitter">Each time is late by up to this many microseconds.</param>
public sealed record PlantLikeSamples(string Name, int Sensors, int Hertz, long Jitter, Resolution Resolution)
{
    public const int CommitsASecond = 4;

    private const long Start = 1_800_000_000 * Micros.Second;

    public static IReadOnlyList<PlantLikeSamples> Typical { get; } =
    [
        new("100,000 at 1 Hz, decimals", 100_000, 1, 20_000, Resolution.Stepped),
        new("100,000 at 1 Hz, floats", 100_000, 1, 20_000, Resolution.Plc),
        new("100,000 at 1 Hz, decimals, any order", 100_000, 1, 20_000, Resolution.Stepped) { IsShuffled = true },
        new("10 at 10 kHz, decimals", 10, 10_000, 20, Resolution.Stepped),
        new("10 at 1 kHz, floats", 10, 1_000, 200, Resolution.Plc),
    ];

    public static PlantLikeSamples Noise { get; } = new("100,000 at 1 Hz, full precision", 100_000, 1, 20_000, Resolution.Full);

    /// <summary>Whether the sensors report in another order each time.</summary>
    public bool IsShuffled { get; init; }

    /// <summary>What arrives between one commit and the next, without end. The batch is used again.</summary>
    public IEnumerable<SampleBatch> Commits()
    {
        var random = new Random(1);
        Sensor[] sensors = [.. Enumerable.Range(0, Sensors).Select(n => new Sensor(
            SensorInfo.IdOf($"plant.S{n}"), Math.Pow(10, (4 * random.NextDouble()) - 1), Math.Pow(10, -random.Next(5))))];
        using var batch = new SampleBatch(1024);
        for (long tick = 0; ; tick++)
        {
            if (IsShuffled)
            {
                random.Shuffle(sensors);
            }

            foreach (Sensor sensor in sensors)
            {
                long time = Start + (tick * Micros.Second / Hertz) + random.NextInt64(Jitter);
                batch.Add(time, sensor.Id, Read(sensor, sensor.Level * (1 + (0.01 * random.NextDouble()))));
                if (batch.Count == Sensors * Hertz / CommitsASecond)
                {
                    yield return batch;
                    batch.Clear();
                }
            }
        }
    }

    private double Read(Sensor sensor, double truth) => Resolution switch
    {
        Resolution.Stepped => Math.Round(truth / sensor.Step) * sensor.Step,
        Resolution.Plc => (float)truth,
        _ => truth,
    };

    private sealed record Sensor(long Id, double Level, double Step);
}
