using System.Globalization;
using SciTS.Core;

namespace SciTS.Release.Tests;

/// <summary>What a sensor of the plant was, reckoned only from the rows that the release itself read.</summary>
internal sealed class PinnedSensor
{
    private const string Source = "scits.pinned.source.plant.up";

    private readonly (long Time, string Value)[] samples;
    private readonly TimeRange[] gaps;
    private readonly long lastHeard;

    public PinnedSensor(string release, string name)
    {
        string[][] rows = RowsOf("samples");
        samples = [.. rows.Where(row => row[1] == name).Select(row => (TimeOf(row[0]), row[2]))];
        gaps = [.. RowsOf("events").Where(row => row[1] == Source && row[2] == "gap")
            .Select(row => new TimeRange(TimeOf(row[0]), TimeOf(row[4].Split(' ')[0])))];
        lastHeard = rows.Where(row => row[1] == name || (row[1] == Source && row[2] == "1")).Max(row => TimeOf(row[0]));
        Id = RowsOf("sensors").Single(row => row[1] == name)[0];

        string[][] RowsOf(string table) => CsvTable.Load(Pinned.Fixture(release, $"tables/{table}.csv")).Rows;
    }

    public string Id { get; }

    public IEnumerable<string> Values => samples.Select(sample => sample.Value);

    /// <summary>The quarter of an hour in which the release recorded.</summary>
    public TimeRange Quarter
    {
        get
        {
            long start = Micros.Bucket(lastHeard, Summary.Quarter);
            return new TimeRange(start, start + Summary.Quarter);
        }
    }

    public double WeightedMean()
    {
        long[] changes = [.. samples.Select(sample => sample.Time), .. gaps.SelectMany(gap => new[] { gap.From, gap.To })];
        long[] edges = [Quarter.From, .. changes.Where(time => time > Quarter.From && time < lastHeard).Order(), lastHeard];
        (long From, long To)[] known =
            [.. edges.Zip(edges.Skip(1)).Where(step => !gaps.Any(gap => step.First >= gap.From && step.First < gap.To))];
        return known.Sum(step => ValueAt(step.From) * (step.To - step.From)) / known.Sum(step => step.To - step.From);
    }

    private static long TimeOf(string text) =>
        Micros.FromUtc(DateTimeOffset.Parse(text, CultureInfo.InvariantCulture).UtcDateTime);

    private double ValueAt(long time) =>
        double.Parse(samples.Last(sample => sample.Time <= time).Value, CultureInfo.InvariantCulture);
}
