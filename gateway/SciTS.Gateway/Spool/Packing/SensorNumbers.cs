using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace SciTS.Gateway.Spool.Packing;

/// <summary>Numbers the sensors in the order of their first sample, since an id is a hash that cannot be packed.</summary>
internal sealed class SensorNumbers
{
    private const int Free = -1;

    private readonly List<long> ids = [];

    /// <summary>
    /// Numbers, by the hash of their id, with linear probing. A Dictionary would not fit into the processor's cache, and its
    /// lookups would cost more than all the packing.
    /// </summary>
    private int[] slots = [Free, Free];
    private int last;

    /// <summary>By number.</summary>
    public ReadOnlySpan<long> Ids => CollectionsMarshal.AsSpan(ids);

    /// <returns>The sensor's new number.</returns>
    public int Add(long id)
    {
        ids.Add(id);
        if (4 * ids.Count > slots.Length)
        {
            Grow();
        }

        return slots[SlotOf(id, slots, Ids)] = ids.Count - 1;
    }

    public int? Find(long id) => slots[SlotOf(id, slots, Ids)] is not Free and int number ? number : null;

    /// <summary>A sensor that has no number gets one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int NumberOf(long id)
    {
        // Sensors mostly report in the same order as at first, which saves the lookup.
        int next = last + 1;
        return last = next < ids.Count && ids[next] == id ? next : LookUpOrAdd(id);
    }

    /// <summary>Sensors that have no number get one.</summary>
    public void Number(ReadOnlySpan<long> sensors, Span<long> found)
    {
        ReadOnlySpan<long> known = Ids;
        bool isInOrder = true;
        for (int i = 0, previous = 0; i < sensors.Length; i++)
        {
            // Without an order there is no guess, so that the processor can overlap the lookups.
            bool isNext = isInOrder && previous + 1 < known.Length && known[previous + 1] == sensors[i];
            int number = isNext ? previous + 1 : slots[SlotOf(sensors[i], slots, known)];
            if (number == Free)
            {
                number = Add(sensors[i]);
                known = Ids;
            }

            (found[i], isInOrder, previous) = (number, number == previous + 1, number);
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

    /// <summary>The slot that holds the id's number, or the free one where it belongs.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int SlotOf(long id, int[] slots, ReadOnlySpan<long> ids)
    {
        // Ids from a config need not be hashes, so they are spread by the golden ratio.
        int slot = (int)(((ulong)id * 0x9E3779B97F4A7C15) >> (64 - BitOperations.TrailingZeroCount(slots.Length)));
        while (slots[slot] != Free && ids[slots[slot]] != id)
        {
            slot = (slot + 1) & (slots.Length - 1);
        }

        return slot;
    }

    private int LookUpOrAdd(long id) => Find(id) ?? Add(id);

    private void Grow()
    {
        slots = new int[2 * slots.Length];
        Array.Fill(slots, Free);
        for (int number = 0; number < ids.Count; number++)
        {
            slots[SlotOf(ids[number], slots, Ids)] = number;
        }
    }
}
