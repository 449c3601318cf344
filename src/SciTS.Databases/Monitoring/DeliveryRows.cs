namespace SciTS.Databases.Monitoring;

/// <summary>The rows of one write: either samples or events.</summary>
internal sealed record DeliveryRows(DeliveryKey Key, SampleBatch? Samples, SensorEvent[] Events)
{
    public string Table => Samples is null ? MonitoringTables.Events : MonitoringTables.Samples;

    public int Count => Samples?.Count ?? Events.Length;

    /// <summary>Whether each number of the key has a row, so that a row's number is known.</summary>
    public bool IsDense => Key.End - Key.First == Count;

    public long TimeAt(int row) => Samples is null ? Events[row].Time : Samples.Times[row];

    public long SensorAt(int row) => Samples is null ? Events[row].Sensor : Samples.Sensors[row];

    /// <summary>How many of the first rows are known to lie before a cursor.</summary>
    public int RowsBefore(long cursor)
    {
        if (cursor >= Key.End)
        {
            return Count;
        }

        return IsDense ? (int)Math.Max(0, cursor - Key.First) : 0;
    }

    /// <summary>Each month that has rows, with the latest of them.</summary>
    public Dictionary<Month, int> LatestRowByMonth()
    {
        Dictionary<Month, int> latest = [];
        int row = 0;
        while (row < Count)
        {
            var month = Month.Of(TimeAt(row));
            int best = latest.GetValueOrDefault(month, row);
            while (row < Count && month.Holds(TimeAt(row)))
            {
                best = TimeAt(row) > TimeAt(best) ? row : best;
                row++;
            }

            latest[month] = best;
        }

        return latest;
    }

    /// <param name="buffer">Takes the samples, so the result is valid until it is used again.</param>
    public DeliveryRows Where(Func<int, bool> keep, SampleBatch buffer) => Pick(0, Count, keep, buffer);

    /// <inheritdoc cref="Where"/>
    public DeliveryRows Slice(int first, int end, SampleBatch buffer) =>
        end - first == Count ? this : Pick(first, end, _ => true, buffer);

    private DeliveryRows Pick(int first, int end, Func<int, bool> keep, SampleBatch buffer)
    {
        if (Samples is null)
        {
            return this with { Events = [.. Enumerable.Range(first, end - first).Where(keep).Select(row => Events[row])] };
        }

        buffer.Clear();
        for (int row = first; row < end; row++)
        {
            if (keep(row))
            {
                buffer.Add(Samples.Times[row], Samples.Sensors[row], Samples.Values[row]);
            }
        }

        return this with { Samples = buffer };
    }
}
