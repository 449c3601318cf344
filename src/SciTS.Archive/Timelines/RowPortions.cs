using System.Runtime.CompilerServices;

namespace SciTS.Archive.Timelines;

/// <summary>Cuts work on raw rows into portions of bounded size, however unevenly the rows are spread.</summary>
internal static class RowPortions
{
    private const int MostCutsAtOnce = 1_000;

    /// <summary>Samples and events together.</summary>
    public static async Task<RowExtent> MeasureAsync(this IHistoryTables tables, RowFilter filter, CancellationToken cancel)
    {
        RowExtent samples = await tables.MeasureSamplesAsync(filter, cancel);
        return samples.With(await tables.MeasureEventsAsync(filter, cancel));
    }

    /// <param name="unit">Cuts are multiples of it, so a portion of one unit may be too large.</param>
    /// <param name="load">How many portions the rows of a range would fill, and where they lie.</param>
    /// <returns>Ranges in time order that cover the whole.</returns>
    public static async IAsyncEnumerable<TimeRange> CutAsync(
        TimeRange range,
        long unit,
        Func<TimeRange, Task<(double Portions, TimeRange Rows)>> load,
        [EnumeratorCancellation] CancellationToken cancel)
    {
        (double portions, TimeRange rows) = range.To - range.From <= unit ? default : await load(range);
        int parts = portions <= 1 ? 1 : (int)Math.Min(MostCutsAtOnce, Math.Ceiling(1.5 * portions));
        long[] cuts = [.. Enumerable.Range(1, parts - 1)
            .Select(part => TimeMath.Floor(rows.From + (long)((double)(rows.To - rows.From) * part / parts), unit))
            .Select(cut => Math.Max(cut, TimeMath.Floor(rows.From, unit) + unit))
            .Where(cut => cut < rows.To)
            .Distinct()];
        if (cuts is [])
        {
            yield return range;
            yield break;
        }

        foreach ((long from, long to) in cuts.Prepend(range.From).Zip(cuts.Append(range.To)))
        {
            await foreach (TimeRange portion in CutAsync(new TimeRange(from, to), unit, load, cancel))
            {
                yield return portion;
            }
        }
    }
}
