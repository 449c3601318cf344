namespace SciTS.Web.Plotting;

/// <summary>Only changes are stored, so a value holds until the next one, but never through a gap or bad quality.</summary>
internal sealed class LineBuilder
{
    private readonly List<List<PlotSegment>> lines = [];
    private long? joinsAt;

    /// <param name="known">The time of which something is known.</param>
    /// <param name="before">The value that it begins with.</param>
    /// <param name="holes">When the sensor had no value.</param>
    public static List<List<PlotSegment>> Build(
        TimeRange known, double? before, List<MeasuredStep> steps, IEnumerable<PlotPeriod> holes)
    {
        var builder = new LineBuilder();
        PlotPeriod[] ordered = [.. holes.OrderBy(hole => hole.From)];
        int passed = 0;
        foreach (PlotSegment stretch in Fill(known, before, steps).Where(stretch => stretch.From < stretch.To))
        {
            while (passed < ordered.Length && ordered[passed].To <= stretch.From)
            {
                passed++;
            }

            builder.AddAround(stretch, ordered.AsSpan(passed));
        }

        return builder.lines;
    }

    private static IEnumerable<PlotSegment> Fill(TimeRange known, double? held, List<MeasuredStep> steps)
    {
        long time = known.From;
        foreach ((PlotSegment measured, double next, _) in steps)
        {
            if (held is double value)
            {
                yield return new PlotSegment(time, measured.From, value, value, value, Count: 0);
            }

            (time, held) = (Math.Min(measured.To, known.To), next);
            yield return measured with { From = Math.Max(measured.From, known.From), To = time };
        }

        if (held is double last)
        {
            yield return new PlotSegment(time, known.To, last, last, last, Count: 0);
        }
    }

    private void AddAround(PlotSegment stretch, ReadOnlySpan<PlotPeriod> holes)
    {
        long from = stretch.From;
        bool isShown = false;
        for (int i = 0; i < holes.Length && holes[i].From < stretch.To && from < stretch.To; i++)
        {
            if (holes[i].From > from)
            {
                Add(stretch with { From = from, To = holes[i].From });
                isShown = true;
            }

            (from, joinsAt) = holes[i].To > from ? (holes[i].To, null) : (from, joinsAt);
        }

        if (from < stretch.To)
        {
            Add(stretch with { From = from });
        }
        else if (!isShown && stretch.Count > 0)
        {
            // A source's gap is wider than some of its sensors' own. What was measured in it shows, but joins nothing.
            lines.Add([stretch]);
        }
    }

    private void Add(PlotSegment stretch)
    {
        if (joinsAt != stretch.From)
        {
            lines.Add([]);
        }

        lines[^1].Add(stretch);
        joinsAt = stretch.To;
    }
}
