using System.Text.RegularExpressions;
using SciTS.Core;

namespace SciTS.Dataflow.Designs;

/// <summary>The designs that one file gives when --set lists several values: one for each combination.</summary>
/// <param name="Axes">The attributes that vary. The first runs along the curves, and the others tell the curves apart.</param>
/// <param name="Points">One curve after another. Without axes there is one point.</param>
public sealed partial record Sweep(IReadOnlyList<SweepAxis> Axes, IReadOnlyList<SweepPoint> Points)
{
    private const int MostValues = 50;
    private const int MostCurves = 8;

    /// <summary>Reads every design, so that a mistake in the last value wastes no run.</summary>
    public static Sweep Read(string path, IReadOnlyList<string> overrides)
    {
        SweepAxis[] axes =
            [.. overrides.GroupBy(NameOf, StringComparer.OrdinalIgnoreCase).SelectMany(same => AxisOf(same.Last()))];
        if (axes.Skip(1).Aggregate(1.0, (curves, axis) => curves * axis.Values.Count) > MostCurves)
        {
            throw new BadInputException(
                $"--set {axes[^1].Name}: the lists after the first make more than {MostCurves} curves. "
                + "Put the longest list first, or give fewer values.");
        }

        string[][] combinations = [[]];
        foreach (SweepAxis axis in axes)
        {
            combinations = [.. axis.Values.SelectMany(value => combinations.Select(others => (string[])[.. others, value]))];
        }

        return new Sweep(axes, [.. combinations.Select(values => new SweepPoint(values, DesignAt(values)))]);

        Design DesignAt(string[] values) =>
            DesignReader.Read(path, [.. overrides, .. axes.Zip(values, (axis, value) => $"{axis.Name}={value}")]);
    }

    private static string NameOf(string pair) => pair.Split('=')[0].Trim();

    private static SweepAxis[] AxisOf(string pair)
    {
        // A design's name is the only text, and may have commas of its own.
        if (pair.Split('=', 2, StringSplitOptions.TrimEntries) is not [{ Length: > 0 } name, string list]
            || !list.Contains(',')
            || name.Equals("Name", StringComparison.OrdinalIgnoreCase))
        {
            return [];
        }

        string[] values = list.Split(',', StringSplitOptions.TrimEntries);
        string? mistake = values switch
        {
            { Length: > MostValues } => $"a sweep may have up to {MostValues} values. Give fewer.",
            _ when values.Contains("") => "the list has an empty value. Write it like 40,60,80.",
            _ when values.Any(LeadingZero().IsMatch) => "a comma separates the values of a sweep. Write 1000, not 1,000.",
            _ when values.Distinct().Count() < values.Length => "the list has a value twice. Remove one.",
            _ => null,
        };
        return mistake is null ? [new SweepAxis(name, values)] : throw new BadInputException($"--set {name}: {mistake}");
    }

    [GeneratedRegex("^0[0-9]")]
    private static partial Regex LeadingZero();
}

/// <param name="Values">As the user wrote them.</param>
public sealed record SweepAxis(string Name, IReadOnlyList<string> Values);

/// <param name="Values">One for each axis.</param>
public sealed record SweepPoint(IReadOnlyList<string> Values, Design Design);
