namespace SciTS.Archive.Timelines;

/// <summary>Which summaries and raw rows cover some buckets, with none of them reaching from one bucket into the next.</summary>
internal sealed class ReadPlan
{
    /// <summary>The length that stands for raw rows.</summary>
    private const long RawRows = -1;

    /// <summary>Costs are in summaries read. A raw row costs less than one, and a sensor is taken to give one a second.</summary>
    private const double CostOfRange = 500;
    private const double CostOfRawSecond = 0.25;

    private readonly List<SummaryRange> pieces = [];

    /// <param name="edges">The start of each bucket, and the end of the last.</param>
    /// <param name="top">The longest level to use.</param>
    private ReadPlan(long[] edges, Periods unsummarised, int top)
    {
        for (int i = 1; i < edges.Length; i++)
        {
            foreach ((TimeRange part, bool isRaw) in unsummarised.Cut(new TimeRange(edges[i - 1], edges[i])))
            {
                Cover(part.From, part.To, isRaw ? -1 : top);
            }
        }
    }

    /// <summary>In time order.</summary>
    public IReadOnlyList<SummaryRange> Pieces => pieces;

    public static bool IsRaw(SummaryRange piece) => piece.Length == RawRows;

    public static ReadPlan Raw(TimeRange range) => new([range.From, range.To], Periods.None, top: -1);

    /// <summary>Takes the longest summaries that fit.</summary>
    public static ReadPlan Shortest(TimeRange range, Periods unsummarised) =>
        new([range.From, range.To], unsummarised, Summary.Levels.Count - 1);

    /// <summary>Where long summaries fit the buckets badly, one run of short ones is cheaper than many ranges.</summary>
    public static ReadPlan Cheapest(long[] edges, Periods unsummarised, int sensors)
    {
        long longest = edges.Zip(edges.Skip(1), (from, to) => to - from).Max();
        int levels = Summary.Levels.Count(length => length <= longest);
        return Enumerable.Range(-1, levels + 1).Select(top => new ReadPlan(edges, unsummarised, top))
            .MinBy(plan => plan.pieces.Sum(piece => CostOfRange + (sensors * RowsIn(piece))))!;
    }

    private static double RowsIn(SummaryRange piece) => IsRaw(piece)
        ? CostOfRawSecond * (piece.Range.To - piece.Range.From) / Micros.Second
        : (double)(piece.Range.To - piece.Range.From) / piece.Length;

    private void Cover(long from, long to, int level)
    {
        if (level < 0 || from >= to)
        {
            Add(RawRows, from, to);
            return;
        }

        long length = Summary.Levels[level];
        long start = Math.Min(TimeMath.Ceiling(from, length), to);
        long end = Math.Max(TimeMath.Floor(to, length), start);
        Cover(from, start, level - 1);
        Add(length, start, end);
        Cover(end, to, level - 1);
    }

    private void Add(long length, long from, long to)
    {
        if (from < to && pieces is [.., var last] && last.Length == length)
        {
            pieces[^1] = last with { Range = last.Range with { To = to } };
        }
        else if (from < to)
        {
            pieces.Add(new SummaryRange(length, new TimeRange(from, to)));
        }
    }
}
