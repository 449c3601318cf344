using System.Globalization;
using System.Text.Json.Nodes;

namespace SciTS.Gateway.Alarms;

/// <summary>An alarm as people are told of it and answer it. The spool stores it as JSON, under these names.</summary>
/// <param name="Name">Its sensor's. A health alarm has a sensor of its own, without values.</param>
/// <param name="Where">For people: that name, or a place such as "source plant".</param>
/// <param name="Text">What was wrong when it began or, for a health alarm, when it was last seen.</param>
public sealed record ListedAlarm(
    long Sensor, AlarmCondition Condition, string Name, string Where, string Text, Severity Severity, long Since)
{
    public double? Value { get; init; }

    public double? Limit { get; init; }

    public string? Guidance { get; init; }

    /// <summary>The sensor whose plot shows it.</summary>
    public long? Plotted { get; init; }

    /// <summary>When it was last put before the operators, by the gateway's clock. No two alarms share this time.</summary>
    public long ListedAt { get; init; }

    /// <summary>Null while it stands.</summary>
    public long? Until { get; init; }

    public Acknowledgement? Acknowledged { get; init; }

    public Shelving? Shelved { get; init; }

    internal (long Sensor, AlarmCondition Condition) Key => (Sensor, Condition);

    /// <summary>Whether it stands and is not shelved.</summary>
    internal bool IsActive => Until is null && Shelved is null;

    internal bool AwaitsAnswer => Acknowledged is null && Shelved is null;

    /// <summary>As /api/v1 and the webhook give it.</summary>
    public JsonObject ToJson() => new()
    {
        ["sensor"] = Name,
        ["condition"] = Condition.ToWord(),
        ["severity"] = Severity.ToString().ToLowerInvariant(),
        ["where"] = Where,
        ["text"] = Text,
        ["value"] = Value,
        ["limit"] = Limit,
        ["guidance"] = Guidance,
        ["since"] = Micros.ToIso(Since),
        ["until"] = Until is long end ? Micros.ToIso(end) : null,
        ["acknowledged"] = Acknowledged is null
            ? null
            : new JsonObject { ["user"] = Acknowledged.User, ["time"] = Micros.ToIso(Acknowledged.Time) },
        ["shelved"] = Shelved is null
            ? null
            : new JsonObject
            {
                ["user"] = Shelved.User,
                ["time"] = Micros.ToIso(Shelved.Time),
                ["until"] = Micros.ToIso(Shelved.Until),
                ["reason"] = Shelved.Reason,
            },
    };

    /// <summary>The part of the page's address that shows it.</summary>
    public string ToLink()
    {
        const long Margin = 10 * Micros.Minute;
        if (Plotted is not long sensor)
        {
            return "#view=alarms";
        }

        string to = Until is long end ? Iso(end + Margin) : "now";
        string name = sensor == Sensor ? Uri.EscapeDataString(Name) : sensor.ToString(CultureInfo.InvariantCulture);
        return $"#sensor={name}&from={Iso(Math.Max(0, Since - Margin))}&to={to}";

        static string Iso(long time) => Micros.ToIso(Micros.Bucket(time, Micros.Second));
    }
}

public sealed record Acknowledgement(string User, long Time);

public sealed record Shelving(string User, long Time, long Until, string Reason);
