using System.Text.RegularExpressions;
using SciTS.Configuration.Text;
using static System.FormattableString;

namespace SciTS.Benchmark.Upstream;

internal enum VerbKind
{
    Write,
    Read,
    Consecutive,
    Populate,
    MixedAggregates,
    MixedLimited,
}

/// <summary>The first word of the original's command line.</summary>
/// <param name="Mode">What the original's CSV files call it.</param>
internal sealed partial record Verb(VerbKind Kind, string Mode)
{
    /// <summary>
    /// What to populate, counted from StartTime. Null for a plain populate, whose meaning depends on the version.
    /// </summary>
    public TimeRange? Span { get; private init; }

    /// <summary>The limit of a mixed verb's query, as a share of the batch. Null for each one that the file lists.</summary>
    public int? Percentage { get; private init; }

    public static Parser<int> Percent { get; } = Parse.Count(1, 100_000);

    public static Verb Of(string word)
    {
        Match match = Numbered().Match(word);
        string number = match.Groups["number"].Value;
        try
        {
            return (match.Success ? word.Remove(match.Groups["number"].Index, number.Length) : word).ToUpperInvariant() switch
            {
                "WRITE" => new(VerbKind.Write, "dedicated"),
                "READ" => new(VerbKind.Read, "dedicated"),
                "CONSECUTIVE" => new(VerbKind.Consecutive, "dedicated"),
                "POPULATE" => new(VerbKind.Populate, "populate_Day+0"),
                "POPULATE+" => PopulateDay(Parse.Count(0, 36_500)(number)),
                "POPULATESHORT+" => PopulateHours(Parse.NumberIn(0.0001, 876_000)(number)),
                "MIXED-AGGQUERIES" => new(VerbKind.MixedAggregates, "mixed-AggQueries"),
                "MIXED-LIMITEDQUERIES" => new(VerbKind.MixedLimited, "mixed-LimitedQueries"),
                "MIXED-%LIMITEDQUERIES" =>
                    new(VerbKind.MixedLimited, $"mixed-{number}%LimitedQueries") { Percentage = Percent(number) },
                _ => throw new FormatException(
                    "Write a verb such as populate+1, populateShort+0.5, mixed-AggQueries or mixed-50%LimitedQueries."),
            };
        }
        catch (FormatException error)
        {
            throw new BadInputException($"{word}: {error.Message}");
        }
    }

    private static Verb PopulateDay(int day) =>
        new(VerbKind.Populate, Invariant($"populate_Day+{day}"))
        {
            Span = new TimeRange(day * Micros.Day, (day + 1) * Micros.Day),
        };

    private static Verb PopulateHours(double hours) =>
        new(VerbKind.Populate, Invariant($"populateShort_Hours+{hours}"))
        {
            Span = new TimeRange(0, (long)Math.Round(hours * Micros.Hour)),
        };

    [GeneratedRegex(@"\+(?<number>.*)|-(?<number>.*)%")]
    private static partial Regex Numbered();
}
