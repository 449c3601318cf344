namespace SciTS.Reporting;

/// <summary>The colours of every chart. The hues are Okabe and Ito's or Paul Tol's, made for colour-blind readers.</summary>
public static class Colours
{
    public const string Orange = "#e69f00";
    public const string Vermilion = "#d55e00";
    public const string Pink = "#cc79a7";
    public const string Green = "#009e73";
    public const string Blue = "#0072b2";
    public const string Sky = "#56b4e9";
    public const string Olive = "#999933";
    public const string Teal = "#44aa99";
    public const string DarkGrey = "#3d3d3d";
    public const string Grey = "#8a939e";
    public const string LightGrey = "#b0b0b0";

    /// <summary>For series that have no colour of their own. The last four are Paul Tol's.</summary>
    public static IReadOnlyList<string> Spare { get; } = [Sky, Vermilion, "#332288", Olive, "#882255", Teal];
}
