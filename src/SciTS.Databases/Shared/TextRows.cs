using System.Globalization;

namespace SciTS.Databases.Shared;

/// <summary>Reads the small answers of administration, which come as rows of text with "" for NULL.</summary>
internal static class TextRows
{
    public static long ToInt64(string text) => long.Parse(text, CultureInfo.InvariantCulture);

    public static Dictionary<string, string> ToSettings(this List<string[]> rows) =>
        rows.ToDictionary(row => row[0], row => row[1]);

    /// <param name="comments">The table's comment, or no row if there is no table.</param>
    public static TableState ToTableState(this List<string[]> comments) =>
        new(Exists: comments.Count > 0, Manifest: comments is [[{ Length: > 0 } comment]] ? comment : null);

    /// <param name="slices">Start, row count and each dimension's sum of bits, which may be signed or wider than 64 bits.</param>
    public static List<SliceChecksum> ToChecksums(this List<string[]> slices) => slices.ConvertAll(slice => new SliceChecksum(
        Start: ToInt64(slice[0]),
        Rows: ToInt64(slice[1]),
        Bits: slice[2..].Select((sum, dimension) => ToBits(sum) * SliceChecksum.WeightOf(dimension)).Aggregate((a, b) => a + b),
        Sum: null));

    private static ulong ToBits(string sum) => sum.Length == 0 ? 0 : (ulong)Int128.Parse(sum, CultureInfo.InvariantCulture);
}
