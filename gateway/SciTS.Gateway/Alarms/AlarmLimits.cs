using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Gateway.Alarms;

/// <summary>When a sensor is in alarm.</summary>
/// <param name="Hysteresis">How far inside its limit a value must be for the alarm to clear.</param>
/// <param name="StaleAfter">In microseconds.</param>
public sealed record AlarmLimits(double? Low = null, double? High = null, double Hysteresis = 0, long? StaleAfter = null)
{
    public static AlarmLimits None { get; } = new();

    public static AlarmLimits Read(ConfigElement element)
    {
        var limits = new AlarmLimits(
            element.Optional<double>("Low", Parse.Number),
            element.Optional<double>("High", Parse.Number),
            element.Optional("Hysteresis", ParseHysteresis, 0),
            element.Optional("StaleAfter", Parse.Span(Micros.Second, 365 * Micros.Day)));
        if (limits.Low > limits.High)
        {
            element.Report("Low", "It is above High. Swap them.");
        }
        else if (limits.Hysteresis > limits.High - limits.Low)
        {
            element.Report("Hysteresis", "No value between Low and High would clear an alarm. Make it smaller.");
        }
        else if (element.Has("Hysteresis") && !element.Has("Low") && !element.Has("High"))
        {
            element.Report("Hysteresis", "It applies to a limit. Add Low or High, or remove it.");
        }

        return limits == None ? None : limits;
    }

    private static double ParseHysteresis(string text) => Parse.Number(text) is >= 0 and double size
        ? size
        : throw new FormatException("Write a size in the sensor's unit, such as 0.5, without a sign.");
}
