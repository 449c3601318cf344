namespace SciTS.Gateway.Delivery;

/// <summary>One query: some sensors over one range.</summary>
internal readonly record struct Lookup(TimeRange Range, long[] Sensors);

/// <summary>
/// Covers rows with few queries that read little else. One query for all would not do: a sensor that last changed a year ago
/// would make it read a year of all the others.
/// </summary>
internal static class LookupPlan
{
    private const int MostSensors = 10_000;
    private const long LongestPause = Micros.Hour;

    /// <summary>The time, summed over its sensors, that a query may cover without need: 100,000 rows at one a second.</summary>
    private const double MostWaste = 100_000.0 * Micros.Second;

    public static List<Lookup> For(IEnumerable<(long Sensor, long Time)> rows)
    {
        List<Lookup> lookups = [];
        List<SensorRun> group = [];
        (long end, double needed) = (0, 0);
        foreach (SensorRun run in RunsOf(rows).OrderBy(run => run.From))
        {
            double covered = group is [] ? 0 : (group.Count + 1.0) * (Math.Max(end, run.To) - group[0].From);
            if (group.Count == MostSensors || covered - needed - run.Length > MostWaste)
            {
                Close();
            }

            group.Add(run);
            end = Math.Max(end, run.To);
            needed += run.Length;
        }

        if (group is not [])
        {
            Close();
        }

        return lookups;

        void Close()
        {
            lookups.Add(new Lookup(new TimeRange(group[0].From, end), [.. group.Select(run => run.Sensor).Distinct()]));
            group.Clear();
            (end, needed) = (0, 0);
        }
    }

    /// <summary>A time that no table can hold needs no query.</summary>
    private static List<SensorRun> RunsOf(IEnumerable<(long Sensor, long Time)> rows)
    {
        List<SensorRun> runs = [];
        foreach ((long sensor, long time) in rows.Where(row => row.Time is >= 0 and <= Micros.MaxTime).Order())
        {
            if (runs is [.., SensorRun last] && last.Sensor == sensor && time - last.To < LongestPause)
            {
                runs[^1] = last with { To = time + 1 };
            }
            else
            {
                runs.Add(new SensorRun(sensor, time, time + 1));
            }
        }

        return runs;
    }

    private readonly record struct SensorRun(long Sensor, long From, long To)
    {
        public long Length => To - From;
    }
}
