namespace SciTS.Gateway.Importing;

/// <summary>
/// Stores those samples of a portion whose sensor and time the database lacks. So the rule for repeats rests on no
/// database's own habits, and on no memory of earlier imports.
/// </summary>
/// <param name="ids">Each sensor's id, by its number in the recording.</param>
internal sealed class PortionStore(Destination destination, long[] ids, ImportReport report) : IDisposable
{
    private readonly SampleBatch missing = new(0);
    private readonly ConflictStore conflicts = new(destination, ids);

    /// <summary>For each row, what the database holds at its sensor and time, or NaN.</summary>
    private double[] held = [];

    public async Task StoreAsync(Portion portion, CancellationToken cancel)
    {
        Dictionary<long, int> numbers = NumbersById(portion.Rows);
        long[] sensors = [.. numbers.Keys];
        foreach (DeliveryKey key in Attempts.For(portion.Rows, sensors))
        {
            long found = await CompareAsync(portion, numbers, cancel);
            PickMissing(portion.Rows);
            await destination.WriteAsync(key, missing, cancel);
            if (missing.Count == 0 || await destination.CountSamplesAsync(portion.Range, sensors, cancel) >= found + missing.Count)
            {
                report.Stored += missing.Count;
                await conflicts.StoreAsync(Judge(portion.Rows), cancel);
                return;
            }
        }

        throw Attempts.InVain(destination.Database, "samples");
    }

    public void Dispose() => missing.Dispose();

    private static bool IsFirst(ReadOnlySpan<SortedSample> rows, int row) => row == 0 || !rows[row].Repeats(rows[row - 1]);

    private Dictionary<long, int> NumbersById(ReadOnlySpan<SortedSample> rows)
    {
        Dictionary<long, int> numbers = [];
        bool[] seen = new bool[ids.Length];
        foreach (SortedSample row in rows)
        {
            if (!seen[row.Sensor])
            {
                (seen[row.Sensor], numbers[ids[row.Sensor]]) = (true, row.Sensor);
            }
        }

        return numbers;
    }

    /// <returns>How many samples the database has of these sensors in this range.</returns>
    private async Task<long> CompareAsync(Portion portion, Dictionary<long, int> numbers, CancellationToken cancel)
    {
        held = held.Length < portion.Rows.Count ? new double[portion.Rows.Array!.Length] : held;
        held.AsSpan(0, portion.Rows.Count).Fill(double.NaN);
        long found = 0;
        await destination.ReadSamplesAsync(
            portion.Range,
            [.. numbers.Keys],
            row =>
            {
                found++;
                Hold(portion.Rows, new SortedSample(row.Time, row.Value ?? double.NaN, numbers[row.Sensor], Line: 0));
            },
            cancel);
        return found;
    }

    /// <summary>A gateway can have stored one time twice, out of order. A row that has either value is then stored already.</summary>
    private void Hold(ReadOnlySpan<SortedSample> rows, SortedSample stored)
    {
        for (int row = ~rows.BinarySearch(stored); row < rows.Length && rows[row].Repeats(stored); row++)
        {
            held[row] = double.IsNaN(held[row]) || rows[row].Value == stored.Value ? stored.Value : held[row];
        }
    }

    private void PickMissing(ReadOnlySpan<SortedSample> rows)
    {
        missing.Resize(rows.Length);
        Span<long> times = missing.Times;
        Span<long> sensors = missing.Sensors;
        Span<double> values = missing.Values;
        int count = 0;
        for (int row = 0; row < rows.Length; row++)
        {
            if (double.IsNaN(held[row]) && IsFirst(rows, row))
            {
                (times[count], sensors[count], values[count]) = (rows[row].Time, ids[rows[row].Sensor], rows[row].Value);
                count++;
            }
        }

        missing.Resize(count);
    }

    /// <summary>Counts the rows that were not sent, and picks those that differ from the value that stays.</summary>
    private IEnumerable<SortedSample> Judge(ArraySegment<SortedSample> rows)
    {
        for (int row = 0, first = 0; row < rows.Count; row++)
        {
            first = IsFirst(rows, row) ? row : first;
            if (held[row] == rows[row].Value)
            {
                report.AlreadyStored++;
            }
            else if (row > first || !double.IsNaN(held[row]))
            {
                report.AddConflict(rows[row], stays: double.IsNaN(held[row]) ? rows[first].Value : held[row]);
                yield return rows[row];
            }
        }
    }
}
