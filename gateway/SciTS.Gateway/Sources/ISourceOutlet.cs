using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Sources;

/// <summary>One source's way into the spool.</summary>
public interface ISourceOutlet
{
    SourceStatus Status { get; }

    /// <summary>The id under which events about the whole source, such as gaps, are stored.</summary>
    long OwnSensor { get; }

    /// <summary>The latest <c>heardUntil</c> that was published, in this run or an earlier one. Null for a new source.</summary>
    long? HeardUntil { get; }

    /// <summary>Adds the sensor to the catalog, or updates its unit. Do so before publishing its values.</summary>
    /// <returns>Null, or why the sensor must not be published: its id or name belongs to another.</returns>
    string? Announce(SensorInfo sensor);

    /// <summary>Gives a sensor its alarms, also one that the server has not shown yet.</summary>
    void Watch(SensorInfo sensor, AlarmLimits limits);

    /// <summary>The time of the sensor's last published sample or event, gaps and alarms apart, in this run or an earlier one.</summary>
    long? LastTimeOf(long sensor);

    /// <summary>
    /// Copies the rows, leaving out repeats of a sensor's last one. All that one call publishes is spooled together, and
    /// after what came before it, so a crash loses only an end. It waits while the spool cannot keep up.
    /// </summary>
    /// <param name="heardUntil">The gateway's time up to which all that the source sent is now published or marked as a gap.</param>
    ValueTask PublishAsync(SampleBatch samples, IReadOnlyList<SensorEvent> events, long? heardUntil);
}
