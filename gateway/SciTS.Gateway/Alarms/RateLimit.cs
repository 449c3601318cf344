using SciTS.Configuration.Text;

namespace SciTS.Gateway.Alarms;

/// <summary>The most by which a value may rise or fall within a span of time.</summary>
public sealed record RateLimit(double Change, long Span)
{
    /// <summary>Reads "0.5/min" and "2/10s".</summary>
    internal static RateLimit Read(string text)
    {
        if (text.Split('/', StringSplitOptions.TrimEntries) is not [string change, [char first, ..] span])
        {
            throw new FormatException("Write a change in the sensor's unit and a time, such as 0.5/min or 2/10s.");
        }

        return new RateLimit(
            Parse.Number(change) is > 0 and double size
                ? size
                : throw new FormatException("Write a change above 0. It applies to rises and to falls."),
            Parse.Span(Micros.Second, 30 * Micros.Day)(char.IsLetter(first) ? $"1{span}" : span));
    }
}
