namespace SciTS.Archive.Importing;

/// <summary>Sorted samples that are stored together. Their memory is used again for a later portion.</summary>
/// <param name="Taken">How many of the file's samples went into it, with those that were left out.</param>
internal readonly record struct Portion(ArraySegment<SortedSample> Rows, long Taken)
{
    public TimeRange Range => new(Rows[0].Time, Rows[^1].Time + 1);
}

/// <summary>
/// Cuts sorted samples into portions, and leaves out those that repeat a sensor, time and value. A sensor's values for
/// one time stay in one portion. A portion lies within a month, since ClickHouse stores only that much all at once.
/// </summary>
internal static class PortionCutter
{
    /// <summary>The differing values of one sensor and time that are kept. InfluxDB can tell only so many events apart.</summary>
    public const int MostValuesAtOneTime = 1_000;

    /// <param name="buffers">How many portions must be valid at once, with the one being cut.</param>
    public static IEnumerable<Portion> Cut(IEnumerable<SortedSample> samples, int size, int buffers, ImportReport report)
    {
        Queue<SortedSample[]> spare = new(Enumerable.Range(0, buffers)
            .Select(_ => GC.AllocateUninitializedArray<SortedSample>(size + MostValuesAtOneTime)));
        SortedSample[] rows = spare.Dequeue();
        HashSet<double> values = [];
        (int count, long taken, long monthEnd) = (0, 0, 0);
        foreach (SortedSample sample in samples)
        {
            if (count > 0 && sample.Repeats(rows[count - 1]))
            {
                values.Add(rows[count - 1].Value);
                if (values.Contains(sample.Value))
                {
                    report.Repeats++;
                }
                else if (values.Count == MostValuesAtOneTime)
                {
                    report.AddConflictWithoutEvent(sample);
                }
                else
                {
                    rows[count++] = sample;
                }
            }
            else
            {
                if (count >= size || (count > 0 && sample.Time >= monthEnd))
                {
                    yield return new Portion(new(rows, 0, count), taken);
                    spare.Enqueue(rows);
                    (rows, count, taken) = (spare.Dequeue(), 0, 0);
                }

                values.Clear();
                monthEnd = count == 0 ? EndOfMonth(sample.Time) : monthEnd;
                rows[count++] = sample;
            }

            taken++;
        }

        if (count > 0)
        {
            yield return new Portion(new(rows, 0, count), taken);
        }
    }

    private static long EndOfMonth(long time)
    {
        DateTime day = Micros.ToUtc(time).Date;
        return Micros.FromUtc(day.AddDays(1 - day.Day).AddMonths(1));
    }
}
