namespace SciTS.Core;

/// <summary>Says that raw rows have changed, so that the summaries of these sensors in this range cannot be trusted.</summary>
/// <param name="Range">Whole quarters of an hour.</param>
/// <param name="Sensors">Null means all.</param>
/// <param name="IsGap">A gap of a source's own sensor changes all the sensors of that source.</param>
public sealed record Change(TimeRange Range, long[]? Sensors, bool IsGap = false)
{
    /// <summary>A change of more sensors counts as one of all, which keeps its record small.</summary>
    public const int MostSensors = 5_000;

    /// <summary>Summarising this many quarters of single sensors costs about as much as beginning a piece of work.</summary>
    private const int SpareQuarters = 2_000;

    public static Change Of(TimeRange range, IReadOnlyCollection<long>? sensors) =>
        new(WholeQuarters(range), sensors is null || sensors.Count > MostSensors ? null : [.. sensors]);

    public static TimeRange WholeQuarters(TimeRange range) => new(
        Micros.Bucket(Math.Clamp(range.From, 0, Micros.MaxTime), Summary.Quarter),
        Micros.Bucket(Math.Clamp(range.To - 1, 0, Micros.MaxTime), Summary.Quarter) + Summary.Quarter);

    /// <summary>Fewer changes that cover all of these, and not much more.</summary>
    public static IEnumerable<Change> Merge(IEnumerable<Change> changes) => changes
        .GroupBy(change => (change.IsGap, change.Sensors is null))
        .SelectMany(alike => MergeInOrder([.. alike.OrderBy(change => change.Range.From).ThenBy(change => change.Range.To)]));

    private static IEnumerable<Change> MergeInOrder(Change[] changes)
    {
        for (int next = 0; next < changes.Length;)
        {
            Change first = changes[next];
            HashSet<long> sensors = [];
            TimeRange range = first.Range;
            double needed = 0;
            while (next < changes.Length && (changes[next] == first || IsCheapToAdd(changes[next])))
            {
                Change change = changes[next++];
                sensors.UnionWith(change.Sensors ?? []);
                range = range with { To = Math.Max(range.To, change.Range.To) };
                needed += Quarters(change.Range.To - change.Range.From, change.Sensors?.Length ?? 0);
            }

            yield return Of(range, first.Sensors is null ? null : sensors) with { IsGap = first.IsGap };

            bool IsCheapToAdd(Change change)
            {
                if (change.Sensors is null)
                {
                    return change.Range.From <= range.To;
                }

                int together = sensors.Count + change.Sensors.Count(sensor => !sensors.Contains(sensor));
                double merged = Quarters(Math.Max(range.To, change.Range.To) - range.From, together);
                double apart = needed + Quarters(change.Range.To - change.Range.From, change.Sensors.Length);
                return merged <= (2 * apart) + SpareQuarters;
            }
        }
    }

    private static double Quarters(long length, int sensors) => (double)length / Summary.Quarter * sensors;
}
