using System.Text.RegularExpressions;

namespace SciTS.Recordings;

/// <summary>What people call a recording's columns, in any letter case and with any punctuation.</summary>
internal static partial class Headings
{
    private static readonly HashSet<string> Times =
    [
        "time", "timestamp", "date", "datetime", "t", "ts", "utc", "epoch", "unix", "unixtime",
        "zeit", "zeitstempel", "zeitpunkt", "datum", "temps", "horodatage", "fecha",
    ];

    private static readonly HashSet<string> Sensors =
    [
        "sensor", "sensorid", "sensorname", "tag", "tagid", "tagname", "channel", "channelid", "channelname",
        "signal", "signalname", "kanal", "messstelle", "capteur",
    ];

    private static readonly HashSet<string> Labels =
    [
        "name", "id", "key", "field", "variable", "metric", "series", "point", "parameter", "pv", "node", "nodeid",
        "device", "deviceid",
    ];

    private static readonly HashSet<string> Values = ["value", "val", "reading", "wert", "messwert", "valeur", "valor"];
    private static readonly HashSet<string> Units = ["unit", "units", "einheit"];
    private static readonly HashSet<string> Remarks =
        ["status", "state", "quality", "flag", "comment", "remark", "remarks", "note", "notes"];

    /// <summary>By its first word, as in "Time (s)" and "timestamp_ms".</summary>
    public static bool IsTime(string heading) => Times.Contains(Word().Match(heading).Value.ToLowerInvariant());

    public static bool IsSensor(string heading) => Sensors.Contains(Plain(heading));

    /// <summary>A name that a column of sensors may have, but so may others.</summary>
    public static bool IsLabel(string heading) => Labels.Contains(Plain(heading));

    public static bool IsId(string heading) => Plain(heading).EndsWith("id", StringComparison.Ordinal);

    public static bool IsValue(string heading) => Values.Contains(Plain(heading));

    public static bool IsUnit(string heading) => Units.Contains(Plain(heading));

    public static bool IsRemark(string heading) => IsUnit(heading) || Remarks.Contains(Plain(heading));

    private static string Plain(string heading) =>
        string.Concat(heading.TakeWhile(letter => letter is not ('(' or '[')).Where(char.IsLetterOrDigit)).ToLowerInvariant();

    [GeneratedRegex(@"[\p{L}\d]+")]
    private static partial Regex Word();
}
