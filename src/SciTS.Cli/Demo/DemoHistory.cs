using SciTS.Archive.Marks;

namespace SciTS.Cli.Demo;

/// <summary>
/// A made-up year for some of the plant's sensors: four runs, each ending in a warm-up, with the mishaps that a plot should show.
/// </summary>
internal sealed class DemoHistory(long end)
{
    private const string Plate = "plant.Cryostat.ColdPlateTemperature";
    private const string Bath = "plant.Cryostat.BathTemperature";
    private const string Level = "plant.Cryostat.HeliumLevel";
    private const string Valve = "plant.Cryostat.FillValveOpen";
    private const string Pressure = "plant.Vacuum.SourcePressure";
    private const string Field = "plant.Magnets.Pinch.Field";
    private const string State = "plant.Magnets.State";

    private const long Step = 15 * Micros.Minute;
    private const int Days = 365;
    private const int Runs = 4;
    private const int DaysPerRun = 95;

    /// <summary>The days of each run on which the plate has an alarm, the gauge fails, and the recording has a gap.</summary>
    private const double AlarmDay = 31, BadDay = 44, GapDay = 58;
    private const double DaysCold = 82;

    /// <summary>Each takes the day of its run.</summary>
    private static readonly (string Name, Func<double, double> ValueAt, double Noise)[] Signals =
    [
        (Plate, day => 4.2 + (0.04 * Math.Sin(day * Math.Tau)) + (0.55 * Warmth(day)) + Mishap(day), 0.004),
        (Bath, day => 4.22 + (0.01 * Math.Sin(day / 3)) + (0.3 * Warmth(day)), 0.002),
        (Level, day => day < DaysCold ? 90 - (45 * (day % 9) / 9) : 58 - (40 * Warmth(day)), 0.004),
        (Valve, day => day < DaysCold && day % 9 < 0.25 ? 1 : 0, 0),
        (Pressure, day => 3e-6 * (1 + (60 * Math.Exp(-day / 4))) * Math.Pow(300, Warmth(day)), 0.15),
        (Field, day => 6 * Math.Clamp(Math.Min(day - 2, DaysCold - day) / 2, 0, 1), 0.0001),
    ];

    private static readonly (double Day, string Text)[] States =
        [(0, "Off"), (2, "RampingUp"), (4, "AtField"), (DaysCold - 2, "RampingDown"), (DaysCold, "Off")];

    private readonly long start = Micros.Bucket(end - (Days * Micros.Day), Step);

    /// <summary>The gateway adds the sensors to the catalog, and makes the summaries.</summary>
    public async Task WriteAsync(IMonitoringDatabase database, CancellationToken cancel)
    {
        using SampleBatch samples = MakeSamples();
        SensorEvent[] events = [.. Enumerable.Range(0, Runs).SelectMany(EventsOf).Where(row => row.Time < end)];
        await using (IMonitoringWriter writer = await database.OpenMonitoringWriterAsync(cancel))
        {
            await writer.WriteAsync(new DeliveryKey("demo-samples", 0, samples.Count), samples, cancel);
            await writer.WriteAsync(new DeliveryKey("demo-events", 0, events.Length), events, cancel);
        }

        IRecordStore records = await database.OpenRecordsAsync(cancel);
        await using var marks = new MarkStore(records);
        for (int run = 0; run < Runs; run++)
        {
            long to = Math.Min(end, TimeOf(run, DaysCold - 2));
            await marks.PutAsync(new Mark($"Run {run + 1}", TimeOf(run, 4), to, "Taking data at full field"), cancel);
        }

        var views = new ViewStore(records);
        await views.PutAsync(
            new("A year of runs", Address("from=-1y&scale=log~mbar", Plate, Bath, Pressure, Field, State)), cancel);
        await views.PutAsync(new("Helium, beside the week before", Address("from=-30d&earlier=1w", Level, Plate, Valve)), cancel);
        await views.PutAsync(new("The cryostat now", Address("from=-5m", Plate, Bath, Level, Valve)), cancel);
    }

    private static string Address(string settings, params string[] sensors) =>
        $"#{string.Concat(sensors.Select(name => $"sensor={name}&"))}{settings}";

    /// <summary>From 0 to 1 and back, between two runs.</summary>
    private static double Warmth(double day) =>
        day < DaysCold ? 0 : Math.Sin((day - DaysCold) / (DaysPerRun - DaysCold) * Math.PI);

    private static double Mishap(double day) => IsWithin(day, AlarmDay, 0.25) ? 1.6 : 0;

    private static bool IsWithin(double day, double first, double length) => day >= first && day < first + length;

    private long TimeOf(int run, double day) => start + (long)(((run * DaysPerRun) + day) * Micros.Day);

    private SampleBatch MakeSamples()
    {
        var random = new Random(1);
        var samples = new SampleBatch(0);
        foreach ((string name, Func<double, double> valueAt, double noise) in Signals)
        {
            long sensor = SensorInfo.IdOf(name);
            for (long time = start; time < end; time += Step)
            {
                double day = (double)(time - start) / Micros.Day % DaysPerRun;
                if (!IsWithin(day, GapDay, 1.5) && !(name == Pressure && IsWithin(day, BadDay, 2)))
                {
                    samples.Add(time, sensor, valueAt(day) * (1 + (noise * (random.NextDouble() - 0.5))));
                }
            }
        }

        return samples;
    }

    private IEnumerable<SensorEvent> EventsOf(int run)
    {
        long plate = SensorInfo.IdOf(Plate);
        return
        [
            .. States.Select(
                state => new SensorEvent(TimeOf(run, state.Day), SensorInfo.IdOf(State), EventKinds.Text, 0, state.Text)),
            new AlarmChange(TimeOf(run, AlarmDay), plate, AlarmCondition.High, Begins: true, "at 5.8 K, above 5 K").ToRow(),
            new AlarmChange(TimeOf(run, AlarmDay + 0.25), plate, AlarmCondition.High, Begins: false, "ended at 4.24 K").ToRow(),
            new(TimeOf(run, BadDay), SensorInfo.IdOf(Pressure), EventKinds.Bad, 0x808C0000, "BadSensorFailure"),
            .. Signals.Select(signal => signal.Name).Append(State).Select(
                name => new Gap(SensorInfo.IdOf(name), TimeOf(run, GapDay), TimeOf(run, GapDay + 1.5), "a power cut").ToRow()),
        ];
    }
}
