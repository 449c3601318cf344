using System.Runtime.InteropServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>Numbers the sensors in the order of their first sample, since an id is a hash that cannot be packed.</summary>
internal sealed class SensorNumbers
{
    private readonly List<long> ids = [];
    private readonly Dictionary<long, int> numbers = [];

    /// <summary>By number.</summary>
    public ReadOnlySpan<long> Ids => CollectionsMarshal.AsSpan(ids);

    /// <returns>The sensor's new number.</returns>
    public int Add(long id)
    {
        numbers[id] = ids.Count;
        ids.Add(id);
        return ids.Count - 1;
    }

    /// <summary>Sensors that have no number get one.</summary>
    public void Number(ReadOnlySpan<long> sensors, Span<long> found)
    {
        int number = 0;
        for (int i = 0; i < sensors.Length; i++)
        {
            // Sensors mostly report in the same order as at first, which saves the lookup.
            long id = sensors[i];
            if (number + 1 < ids.Count && ids[number + 1] == id)
            {
                number++;
            }
            else if (!numbers.TryGetValue(id, out number))
            {
                number = Add(id);
            }

            found[i] = number;
        }
    }

    /// <summary>Replaces numbers by their ids.</summary>
    /// <returns>False if one is unknown.</returns>
    public bool TryResolve(Span<long> sensors)
    {
        ReadOnlySpan<long> known = Ids;
        foreach (ref long sensor in sensors)
        {
            if ((ulong)sensor >= (ulong)known.Length)
            {
                return false;
            }

            sensor = known[(int)sensor];
        }

        return true;
    }
}
