namespace SciTS.Core;

/// <summary>A row of <c>events</c>: whatever a sensor gave that is not a good, finite number.</summary>
/// <param name="Kind">One of <see cref="EventKinds"/>.</param>
/// <param name="Status">The OPC UA status code; 0 is Good.</param>
public readonly record struct SensorEvent(long Time, long Sensor, string Kind, uint Status, string Text);

/// <summary>These words are stored, and users' queries name them.</summary>
public static class EventKinds
{
    public const string Bad = "bad";
    public const string Uncertain = "uncertain";

    /// <summary>A string, or another value that is not a number, as text.</summary>
    public const string Text = "text";
    public const string Array = "array";

    /// <summary>NaN or an infinity.</summary>
    public const string NotFinite = "nonfinite";

    /// <summary>A whole number that a double cannot hold exactly.</summary>
    public const string BigInteger = "integer";

    /// <summary>A second, different value for the time of the sensor's last sample.</summary>
    public const string Conflict = "conflict";

    /// <summary>
    /// Time that the gateway did not see. It starts at the event's time; the text starts with its end, in ISO 8601.
    /// </summary>
    public const string Gap = "gap";

    /// <summary>An alarm begins, or ends. The text starts with its condition, such as high.</summary>
    public const string Alarm = "alarm";
    public const string Clear = "clear";

    /// <summary>The same for a health alarm.</summary>
    public const string Finding = "finding";
    public const string Resolved = "resolved";

    /// <summary>An operator answers an alarm. The text starts with its condition, and names the operator.</summary>
    public const string Acknowledge = "acknowledge";
    public const string Shelve = "shelve";
    public const string Unshelve = "unshelve";

    public static IReadOnlyList<string> OfAlarmChanges { get; } = [Alarm, Clear, Finding, Resolved];

    /// <summary>Such a row says nothing of its sensor's value.</summary>
    public static bool IsAboutAlarm(string kind) =>
        kind is Alarm or Clear or Finding or Resolved or Acknowledge or Shelve or Unshelve;
}
