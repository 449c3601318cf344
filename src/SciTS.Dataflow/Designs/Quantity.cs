using System.Text.RegularExpressions;
using SciTS.Configuration.Text;

namespace SciTS.Dataflow.Designs;

/// <summary>
/// A kind of number that is written with a unit. Unlike a workload's spans, times here may be parts of a microsecond.
/// </summary>
internal sealed partial class Quantity(string example, params (double Size, string[] Names)[] units)
{
    public static readonly Quantity Time = new(
        "4.5us or 9s",
        (1e-9, ["ns"]), (1e-6, ["us", "µs", "μs"]), (1e-3, ["ms"]),
        (1, ["s", "sec"]), (60, ["min", "m"]), (3600, ["h"]));

    public static readonly Quantity Frequency =
        new("100kHz or 3.06GHz", (1, ["Hz"]), (1e3, ["kHz"]), (1e6, ["MHz"]), (1e9, ["GHz"]));

    public static readonly Quantity Bandwidth =
        new("1Gbit/s", (1e6, ["Mbit/s", "Mbps", "Mb/s"]), (1e9, ["Gbit/s", "Gbps", "Gb/s"]));

    /// <summary>Letter case is free, except where it makes another unit.</summary>
    private static readonly string[] OtherUnits = ["mHz", "M", "MBps", "GBps", "MB/s", "GB/s"];

    public Parser<double> From(string min, string max) => text =>
    {
        double value = ValueOf(text);
        bool isInRange = value >= ValueOf(min) && value <= ValueOf(max);
        return isInRange ? value : throw new FormatException($"Write a value from {min} to {max}.");
    };

    /// <summary>Valid values of one attribute, in the unit of the last that has one. Null if they are words.</summary>
    public static (double[] Numbers, string Unit)? InOneUnit(IReadOnlyList<string> values)
    {
        string? unit = values.Select(text => NumberWithUnit().Match(text).Groups["unit"].Value).LastOrDefault(name => name != "");
        if (unit is null)
        {
            return char.IsLetter(values[0][0]) ? null : ([.. values.Select(Parse.Number)], "");
        }

        Quantity kind = new[] { Time, Frequency, Bandwidth }.First(each => each.SizeOf(unit) > 0);
        return ([.. values.Select(text => kind.ValueOf(text) / kind.SizeOf(unit))], unit);
    }

    private double SizeOf(string unit) =>
        Array.Find(units, known => known.Names.Contains(unit, StringComparer.OrdinalIgnoreCase)).Size;

    private double ValueOf(string text)
    {
        Match match = NumberWithUnit().Match(text);
        string unit = match.Groups["unit"].Value;
        double size = SizeOf(unit);
        if (size > 0 && !OtherUnits.Contains(unit))
        {
            return Parse.Number(match.Groups["number"].Value) * size;
        }

        string names = string.Join(", ", units.Select(known => known.Names[0]));
        return text == "0" ? 0 : throw new FormatException($"Write a number with a unit ({names}), such as {example}.");
    }

    [GeneratedRegex(@"^(?<number>([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?)\s*(?<unit>[\p{L}/]+)$")]
    private static partial Regex NumberWithUnit();
}
