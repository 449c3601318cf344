using System.Globalization;
using System.Text.RegularExpressions;

namespace SciTS.Configuration.Text;

/// <summary>Sizes as people write them: 500MB, or 10GiB for powers of 1024.</summary>
public static partial class ByteSize
{
    public static Parser<long> Between(string least, string most) => text =>
        BytesIn(text) is double bytes && bytes >= BytesIn(least) && bytes <= BytesIn(most)
            ? (long)bytes
            : throw new FormatException($"Write a size from {least} to {most}, such as 500MB or 10GiB.");

    private static double? BytesIn(string text)
    {
        Match size = NumberAndUnit().Match(text.ToUpperInvariant());
        if (!size.Success)
        {
            return null;
        }

        int step = size.Groups["binary"].Success ? 1024 : 1000;
        int power = "KMGT".IndexOf(size.Groups["prefix"].Value[0]) + 1;
        return double.Parse(size.Groups["number"].Value, CultureInfo.InvariantCulture) * Math.Pow(step, power);
    }

    [GeneratedRegex(@"^(?<number>[0-9]*\.?[0-9]+)\s*(?<prefix>[KMGT])(?<binary>I)?B$")]
    private static partial Regex NumberAndUnit();
}
