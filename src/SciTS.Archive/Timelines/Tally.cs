namespace SciTS.Archive.Timelines;

/// <summary>Adds up one sensor's readings and summaries, which must come in time order.</summary>
/// <param name="gaps">The time that does not count as known.</param>
internal sealed class Tally(Periods gaps)
{
    /// <summary>No time is longer than 2^53 µs, so the integral cannot overflow, and a power of two rounds nothing.</summary>
    private const double Scale = 1.0 / (1L << 53);

    private readonly bool hasGaps = gaps.Ranges.Count > 0;
    private long count;
    private double min;
    private double max;
    private double first;
    private double last;
    private double integral;
    private long numberTime;
    private long textTime;
    private long firstTime;
    private long firstNumberTime;
    private long lastTime;
    private SensorState state;
    private string? firstText;
    private string? lastText;

    public bool HasNumber { get; private set; }

    public bool IsEmpty => state == SensorState.Empty;

    public static Summary Merge(IEnumerable<Summary> parts, Periods gaps, long sensor, long time, long length)
    {
        var tally = new Tally(gaps);
        foreach (Summary part in parts)
        {
            tally.Add(part);
        }

        return tally.ToSummary(sensor, time, length);
    }

    /// <summary>Of samples with one time, the least comes first and the greatest holds.</summary>
    public void AddSample(long time, double value)
    {
        bool isTie = state == SensorState.Number && time == lastTime;
        if (isTie && time == firstNumberTime)
        {
            first = Math.Min(first, value);
        }

        HoldUntil(time);
        TakeNumbers(value, value, value, isTie ? Math.Max(last, value) : value);
        count++;
        state = SensorState.Number;
    }

    /// <summary>A number that is added this way was carried in, and is not counted.</summary>
    public void Add(Step step)
    {
        HoldUntil(step.Time);
        if (step.State == SensorState.Number)
        {
            TakeNumbers(step.Number, step.Number, step.Number, step.Number);
        }

        TakeTexts(step.Text, step.Text);
        state = step.State;
    }

    public void Add(Summary part)
    {
        HoldUntil(part.FirstTime);
        TakeTexts(part.FirstText, latest: null);
        if (part.Count > 0)
        {
            TakeNumbers(part.Min, part.Max, part.First, part.Last);
        }

        lastText = part.LastText ?? lastText;
        count += part.Count;
        integral += part.Mean * (part.NumberTime * Scale);
        numberTime += part.NumberTime;
        textTime += part.TextTime;
        (lastTime, state) = (part.LastTime, part.State);
    }

    public void HoldUntil(long time)
    {
        long known = hasGaps && !IsEmpty ? gaps.LengthOutside(lastTime, time) : time - lastTime;
        if (state == SensorState.Number)
        {
            integral += last * (known * Scale);
            numberTime += known;
        }
        else if (state == SensorState.Text)
        {
            textTime += known;
        }
        else if (IsEmpty)
        {
            firstTime = time;
        }

        lastTime = time;
    }

    public Summary ToSummary(long sensor, long time, long length) => new(sensor, time, length)
    {
        Count = count,
        Min = min,
        Max = max,
        First = first,
        Last = last,

        // Rounding may take a mean out of the range of its terms.
        Mean = numberTime == 0 ? last : Math.Clamp(integral / (numberTime * Scale), min, max),
        NumberTime = numberTime,
        TextTime = textTime,
        FirstTime = firstTime,
        LastTime = lastTime,
        State = state,
        FirstText = firstText,
        LastText = lastText,
    };

    private void TakeNumbers(double least, double greatest, double earliest, double latest)
    {
        if (!HasNumber)
        {
            (min, max, first, firstNumberTime, HasNumber) = (least, greatest, earliest, lastTime, true);
        }

        min = least < min ? least : min;
        max = greatest > max ? greatest : max;
        (last, lastText) = (latest, null);
    }

    private void TakeTexts(string? earliest, string? latest)
    {
        firstText ??= HasNumber ? null : earliest;
        lastText = latest ?? lastText;
    }
}
