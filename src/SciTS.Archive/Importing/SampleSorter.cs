using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using SciTS.Recordings;

namespace SciTS.Archive.Importing;

/// <summary>
/// Sorts any number of samples by time, sensor and line in a fixed amount of memory. Sorted runs go to a temporary
/// file, and the memory that held one of them is then shared out to merge them all.
/// </summary>
internal sealed class SampleSorter(int runLength) : IDisposable
{
    private readonly List<(long First, int Count)> runs = [];
    private SortedSample[] memory = GC.AllocateUninitializedArray<SortedSample>(runLength);
    private SortedSample[] beingSpilled = GC.AllocateUninitializedArray<SortedSample>(runLength);
    private Task spilling = Task.CompletedTask;
    private ScratchFile? spill;
    private long earliest = long.MaxValue;
    private long latest;
    private int filled;
    private bool isInOrder = true;

    public long Count { get; private set; }

    /// <summary>The times of the samples, if there are any.</summary>
    public TimeRange Period => new(earliest, latest + 1);

    public void Add(RecordedSample sample)
    {
        if (filled == memory.Length)
        {
            Spill();
        }

        memory[filled] = new SortedSample(sample.Time, sample.Value, sample.Sensor, sample.Line);
        isInOrder = isInOrder && (filled == 0 || memory[filled - 1].CompareTo(memory[filled]) <= 0);
        earliest = Math.Min(earliest, sample.Time);
        latest = Math.Max(latest, sample.Time);
        filled++;
        Count++;
    }

    /// <summary>Call it once, after the last <see cref="Add"/>.</summary>
    public IEnumerable<SortedSample> Sorted()
    {
        if (spill is null)
        {
            if (!isInOrder)
            {
                memory.AsSpan(0, filled).Sort();
            }

            return new ArraySegment<SortedSample>(memory, 0, filled);
        }

        Spill();
        spilling.GetAwaiter().GetResult();
        int share = memory.Length / runs.Count;
        return Merge(runs.Select((run, number) => new SpilledRun(
            spill, run.First, run.Count,
            share > 0 ? new ArraySegment<SortedSample>(memory, number * share, share) : new SortedSample[1])));
    }

    public void Dispose()
    {
        // Unlike Wait, this does not throw again what has already ended the import.
        Task.WaitAny(spilling);
        spill?.Dispose();
    }

    private static IEnumerable<SortedSample> Merge(IEnumerable<SpilledRun> runs)
    {
        var waiting = new PriorityQueue<SpilledRun, SortedSample>();
        foreach (SpilledRun run in runs)
        {
            if (run.MoveNext())
            {
                waiting.Enqueue(run, run.Current);
            }
        }

        while (waiting.TryDequeue(out SpilledRun? run, out _))
        {
            // In a file that is nearly sorted, one run stays ahead for long.
            bool hasRival = waiting.TryPeek(out _, out SortedSample rival);
            bool hasMore;
            do
            {
                yield return run.Current;
                hasMore = run.MoveNext();
            }
            while (hasMore && (!hasRival || run.Current.CompareTo(rival) < 0));

            if (hasMore)
            {
                waiting.Enqueue(run, run.Current);
            }
        }
    }

    /// <summary>A run is sorted on another core while the next one is read.</summary>
    private void Spill()
    {
        spilling.GetAwaiter().GetResult();
        spill ??= new ScratchFile();
        ScratchFile file = spill;
        (Memory<SortedSample> run, bool isSorted) = (memory.AsMemory(0, filled), isInOrder);
        spilling = Task.Run(() =>
        {
            if (!isSorted)
            {
                run.Span.Sort();
            }

            file.Append(MemoryMarshal.AsBytes(run.Span));
        });
        runs.Add((Count - filled, filled));
        (memory, beingSpilled, filled, isInOrder) = (beingSpilled, memory, 0, true);
    }

    private sealed class SpilledRun(ScratchFile spill, long first, int count, ArraySegment<SortedSample> window)
    {
        private int taken;
        private int place = window.Count;

        public SortedSample Current { get; private set; }

        public bool MoveNext()
        {
            if (taken == count)
            {
                return false;
            }

            if (place == window.Count)
            {
                Span<SortedSample> next = window.AsSpan(0, Math.Min(window.Count, count - taken));
                spill.Read((first + taken) * Unsafe.SizeOf<SortedSample>(), MemoryMarshal.AsBytes(next));
                place = 0;
            }

            Current = window[place++];
            taken++;
            return true;
        }
    }
}
