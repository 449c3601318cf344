using System.IO.Enumeration;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Gateway.Alarms;

/// <summary>An <c>&lt;Alarm&gt;</c> element, which gives limits to sensors of any source by their names.</summary>
/// <param name="Sensors">A name, in which * and ? are wildcards.</param>
public sealed record AlarmRule(string Sensors, AlarmLimits Limits)
{
    public string Unmatched => $"<Alarm Sensors=\"{Sensors}\"> matches none of its sensors. Give a whole name, or use *.";

    /// <summary>To the matcher, a lone backslash would be an escape.</summary>
    public bool Matches(string name) => FileSystemName.MatchesSimpleExpression(
        Sensors.Replace(@"\", @"\\", StringComparison.Ordinal), name, ignoreCase: false);

    internal static AlarmRule Read(ConfigElement element)
    {
        var rule = new AlarmRule(element.Required("Sensors", Parse.Text, "*"), AlarmLimits.Read(element));
        if (element.IsSound && rule.Limits == AlarmLimits.None)
        {
            element.Report("this <Alarm> has no limit. Add Low, High or StaleAfter.");
        }

        return rule;
    }
}
