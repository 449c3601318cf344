using System.Globalization;
using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Chooses the time under which each value is stored. It counts and remarks on what is wrong with a value.</summary>
internal sealed class ValueInspector(TimeOrigin origin, SourceStatus status)
{
    /// <summary>A time may be this far from the gateway's clock without a warning.</summary>
    public const long Tolerance = Micros.Minute;

    /// <summary>A server whose clock is ahead by no more than this keeps its times, and with them its history.</summary>
    public const long LargestServerLead = 10 * Micros.Minute;

    /// <summary>No queue holds a value for longer, so an older server time does not tell when it was sampled.</summary>
    private const long LongestQueueing = 2 * Micros.Minute;

    private const long LargestJitter = 5 * Micros.Second;

    public Remarks Times { get; } = new("times", status);

    public Remarks Alterations { get; } = new("altered-values", status);

    public Remarks BadValues { get; } = new("bad-values", status);

    /// <summary>The latest time that any value can be stored under.</summary>
    public static long LatestPossible(long now) => now + LargestServerLead + Tolerance;

    /// <summary>Whether a source time can be true.</summary>
    public static bool IsPossible(long time, in Dispatch message) =>
        time != Reading.NoTime
        && time <= message.Time + Tolerance + (message.ClockOffset is > 0 and <= LargestServerLead ? message.ClockOffset : 0);

    /// <summary>How far the stored times of punctual sensors are ahead of the gateway's clock.</summary>
    public long ShiftOf(long clockOffset) => origin == TimeOrigin.Gateway || clockOffset > LargestServerLead ? 0 : clockOffset;

    /// <param name="isChange">False for a value that the sensor may have had for a long time, such as its first.</param>
    public void Inspect(Sensor sensor, ref Reading value, in Dispatch message, bool isChange)
    {
        long sampled = isChange ? SampledAt(value, message) : message.Time;
        long wanted = origin == TimeOrigin.Source ? value.Time : value.ServerTime;
        bool isUsable = origin != TimeOrigin.Gateway && IsPossible(wanted, message);
        long time = isUsable ? wanted : StandIn(sensor, value, message, sampled, isChange);
        bool isReplaced = !isUsable && origin != TimeOrigin.Gateway;
        long present = sampled + ShiftOf(message.ClockOffset);
        if (!isChange && time < sensor.Latest.Time && present > sensor.Latest.Time)
        {
            // Under its own time it would not be the sensor's last row, and so would not count as its present value.
            time = present;
            isReplaced = true;
        }

        value = value with { Time = time, IsRestamped = time != value.Time };
        sensor.VerifiedAt = sampled;
        if (isChange)
        {
            sensor.Skew = time - sampled;
        }

        if (isReplaced)
        {
            NoteReplacedTime(sensor, value, wanted, isUsable, message);
        }
        else if (isChange && Math.Abs(time - sampled) > Tolerance)
        {
            NoteDoubtfulTime(sensor, time, time - sampled, message.ClockOffset);
        }

        InspectContent(sensor, value);
    }

    public void InspectContent(Sensor sensor, in Reading value)
    {
        if (value.Alteration != Alteration.None)
        {
            status.Count(SourceCounter.AlteredValues);
            Alterations.Add(sensor, value.Time, value.Alteration == Alteration.Cut
                ? "A value was too long, and only its beginning is stored."
                : "A text held NUL or bytes that are not UTF-8, which are stored as U+FFFD.");
        }
        else if (value is { Kind: ValueKind.Bad, IsUnreadable: false })
        {
            BadValues.Add(sensor, value.Time, $"The server gave the status {value.Text} in place of a value.");
        }
    }

    private static long SampledAt(in Reading value, in Dispatch message)
    {
        long sampled = value.ServerTime - message.ClockOffset;
        return sampled <= message.Time && sampled > message.Time - LongestQueueing ? sampled : message.Time;
    }

    /// <summary>Rounded, so that sensors with one cause share one sentence.</summary>
    private static string Describe(long offset)
    {
        long size = Math.Abs(offset);
        (long unit, string name) = size switch
        {
            > 2 * Micros.Day => (Micros.Day, "days"),
            > 2 * Micros.Hour => (Micros.Hour, "h"),
            _ => (Micros.Minute, "min"),
        };
        string direction = offset < 0 ? "behind" : "ahead";
        return string.Create(CultureInfo.InvariantCulture, $"{(double)size / unit:N0} {name} {direction}");
    }

    private long StandIn(Sensor sensor, in Reading value, in Dispatch message, long sampled, bool isChange)
    {
        long time = origin != TimeOrigin.Gateway && IsPossible(value.ServerTime, message) ? value.ServerTime : sampled;
        // Changes that arrive together must not share a time, which would make conflicts of all but the first.
        bool collides = isChange && time <= sensor.Latest.Time && time > sensor.Latest.Time - LargestJitter;
        return collides ? sensor.Latest.Time + 1 : time;
    }

    private void NoteReplacedTime(Sensor sensor, in Reading value, long wanted, bool wasUsable, in Dispatch message)
    {
        status.Count(SourceCounter.TimeFallbacks);
        // Servers often give a Bad status no time, and an unchanged value may rightly be older than the gateway's last row.
        if (wasUsable || value.Kind == ValueKind.Bad || Times.Renew(sensor, value.Time))
        {
            return;
        }

        string which = origin == TimeOrigin.Source ? "source" : "server";
        string fault = wanted == Reading.NoTime ? "missing, or not between 1970 and 2200" : Describe(wanted - message.Time);
        string standIn = IsPossible(value.ServerTime, message) ? "server" : "gateway";
        Times.Add(sensor, value.Time,
            $"The {which} time is {fault}, so the {standIn}'s time is stored. Correct the clock, or set Time=\"{standIn}\".");
    }

    private void NoteDoubtfulTime(Sensor sensor, long time, long skew, long clockOffset)
    {
        status.Count(SourceCounter.DoubtfulTimes);
        if (Times.Renew(sensor, time))
        {
            return;
        }

        Times.Add(sensor, time, Math.Abs(clockOffset) > Tolerance / 2
            ? $"The server's clock is {Describe(clockOffset)}, and its times are stored. Correct it, or set Time=\"gateway\"."
            : $"The source time is {Describe(skew)}, and is stored as it is. If that is wrong, set Time=\"server\".");
    }
}
