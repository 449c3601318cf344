using System.Globalization;

namespace SciTS.Configuration.Text;

/// <summary>Measured numbers for people, with no more digits than a measurement has.</summary>
public static class Figures
{
    /// <summary>Three significant digits, or all the whole ones.</summary>
    public static string Number(double value)
    {
        int decimals = value == 0 ? 0 : (int)Math.Clamp(2 - Math.Floor(Math.Log10(Math.Abs(value))), 0, 9);
        return value.ToString($"N{decimals}", CultureInfo.InvariantCulture);
    }

    public static string Rate(double perSecond) => Scaled(perSecond, ["", "k", "M", "G"]);

    public static string Bytes(double bytes) => Scaled(bytes, [" B", " kB", " MB", " GB", " TB", " PB"]);

    private static string Scaled(double value, string[] units)
    {
        int power = value < 1 ? 0 : Math.Min((int)Math.Log10(value) / 3, units.Length - 1);
        return Number(value / Math.Pow(1000, power)) + units[power];
    }
}
