using SciTS.Configuration.Text;

namespace SciTS.Archive.Querying;

public enum QueryKind
{
    Q1,
    Q2,
    Q3,
    Q4,
    Q5,
    Events,
    Sensors,
}

/// <summary>What was asked of <c>scits query</c>. Options that were not given are null.</summary>
/// <param name="Sensors">Names, patterns, or lists of them with commas.</param>
public sealed record QueryRequest(
    QueryKind Kind,
    IReadOnlyList<string> Sensors,
    long? From = null,
    long? To = null,
    long? Interval = null,
    Aggregate? Function = null,
    double? Min = null,
    double? Max = null)
{
    internal string Title => Kind <= QueryKind.Q5 ? Kind.ToString() : Kind.ToString().ToLowerInvariant();

    internal TimeRange Range => new(From ?? 0, To ?? Micros.MaxTime + 1);

    internal long Bucket => Interval ?? Micros.Hour;

    internal Aggregate Aggregate => Function ?? (Kind == QueryKind.Q3 ? Aggregate.Stddev : Aggregate.Avg);

    /// <summary>An ISO 8601 time, <c>now</c>, or a span before now such as <c>-1h</c>.</summary>
    public static Parser<long> Time(long now) => text => text switch
    {
        _ when text.Equals("now", StringComparison.OrdinalIgnoreCase) => now,
        ['-', .. var span] => Math.Max(0, now - Parse.Span(0, Micros.MaxTime)(span)),
        [_, _, _, _, '-', ..] => Parse.Time(text),
        _ => throw new FormatException("Write a time such as 2022-01-31T12:00:00Z, or now, or a span before now such as -1h."),
    };

    /// <summary>Reports every mistake that shows without asking the database.</summary>
    internal void Validate()
    {
        if (Mistakes().ToArray() is [_, ..] mistakes)
        {
            throw new BadInputException(mistakes);
        }
    }

    private IEnumerable<string> Mistakes()
    {
        (string Name, bool IsGiven, bool Applies)[] options =
        [
            ("--from", From is not null, Kind != QueryKind.Sensors),
            ("--to", To is not null, Kind != QueryKind.Sensors),
            ("--interval", Interval is not null, Kind is QueryKind.Q2 or QueryKind.Q4 or QueryKind.Q5),
            ("--function", Function is not null, Kind is QueryKind.Q3 or QueryKind.Q4 or QueryKind.Q5),
            ("--min", Min is not null, Kind == QueryKind.Q2),
            ("--max", Max is not null, Kind == QueryKind.Q2),
        ];
        foreach ((string name, _, _) in options.Where(option => option is { IsGiven: true, Applies: false }))
        {
            yield return $"{name} does not apply to {Title}; remove it.";
        }

        if (Kind <= QueryKind.Q5 && Sensors.Count == 0)
        {
            yield return $"{Title} needs --sensors; scits query sensors lists their names.";
        }

        if (Kind == QueryKind.Q2 && (Min ?? Max) is null)
        {
            yield return "Q2 needs a limit; give --min, --max or both.";
        }

        if (Min > Max)
        {
            yield return "--min is above --max; swap them.";
        }

        if (From >= To)
        {
            yield return $"--from ({Micros.ToIso(Range.From)}) must be before --to ({Micros.ToIso(Range.To)}).";
        }
    }
}
