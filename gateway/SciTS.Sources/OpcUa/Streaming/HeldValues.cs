namespace SciTS.Sources.OpcUa;

/// <summary>Keeps count of the live values that wait for history, and bounds their memory.</summary>
internal sealed class HeldValues(int most, TimeProvider clock)
{
    private const int CharactersPerValue = 16;

    private long weight;
    private long weightAfterShedding;

    /// <summary>How many sensors hold values.</summary>
    public int Sensors { get; private set; }

    /// <summary>When values were last dropped.</summary>
    public long LastShed { get; private set; }

    public bool IsFull => weight - weightAfterShedding > most;

    public void Add(Sensor sensor, in Reading value)
    {
        if (sensor.Held is null)
        {
            sensor.Held = new Queue<Reading>();
            Sensors++;
        }

        sensor.Held.Enqueue(value);
        weight += WeightOf(value);
    }

    public Reading Take(Sensor sensor)
    {
        Reading value = sensor.Held!.Dequeue();
        weight -= WeightOf(value);
        weightAfterShedding = Math.Min(weightAfterShedding, weight);
        if (sensor.Held.Count == 0)
        {
            sensor.Held = null;
            Sensors--;
        }

        return value;
    }

    /// <summary>
    /// Keeps only each sensor's newest value. Its hole then reaches up to that one, and history has the others.
    /// </summary>
    public void ShedIfFull(List<Sensor> sensors)
    {
        if (!IsFull)
        {
            return;
        }

        foreach (Sensor sensor in sensors.Where(sensor => sensor.Held is not null))
        {
            while (sensor.Held!.Count > 1)
            {
                Take(sensor);
            }

            sensor.Held.TrimExcess();
        }

        (weightAfterShedding, LastShed) = (weight, clock.Now());
    }

    private static int WeightOf(in Reading value) => 1 + ((value.Text?.Length ?? 0) / CharactersPerValue);
}
