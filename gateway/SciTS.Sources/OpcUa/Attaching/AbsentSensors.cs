using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>
/// Browsed sensors that were read once, and that the server's tree lacks. No element of the config names them, so only
/// the catalog can tell that they are missing.
/// </summary>
/// <param name="expected">The ids of the sensors that this run of the gateway has read or missed, over all sessions.</param>
internal sealed class AbsentSensors(Session session, OpcUaSettings settings, ISourceOutlet outlet, HashSet<long> expected)
{
    /// <summary>One that has been gone for longer when the gateway starts is taken as removed on purpose.</summary>
    private const long Patience = Micros.Hour;

    private readonly HashSet<long> listed = [.. settings.Sensors.Select(sensor => sensor.Id)];
    private readonly Dictionary<long, string> names = [];

    public bool Any => names.Count > 0;

    public IEnumerable<SensorFailure> Failures =>
        names.Values.Select(name => new SensorFailure(name, "The server had this variable, and no longer shows it."));

    public SensorInfo[] KnownButNotAmong(List<Sensor> found)
    {
        HashSet<long> ids = [.. found.Select(sensor => sensor.Id)];
        return [.. outlet.KnownSensors().Where(sensor => !ids.Contains(sensor.Id))];
    }

    public void Add(List<Sensor> vanished)
    {
        foreach (Sensor sensor in vanished.Where(sensor => !listed.Contains(sensor.Id)))
        {
            names[sensor.Id] = sensor.Info.Name;
        }
    }

    public void Remove(List<Sensor> found)
    {
        foreach (Sensor sensor in found)
        {
            names.Remove(sensor.Id);
            expected.Add(sensor.Id);
        }
    }

    /// <summary>A sensor of an earlier run whose node is still there is not missing, but has left the config.</summary>
    public async Task AddKnownAsync(List<(SensorInfo Sensor, long? GoneSince)> known, CancellationToken cancel)
    {
        long oldest = outlet.Clock.Now() - Patience;
        SensorInfo[] candidates =
        [
            .. known.Where(each => expected.Contains(each.Sensor.Id) || (each.GoneSince > oldest && MayBeBrowsed(each.Sensor)))
                .Select(each => each.Sensor).Where(sensor => !listed.Contains(sensor.Id)),
        ];
        if (candidates is [])
        {
            return;
        }

        Namespaces namespaces = await session.ReadNamespacesAsync(cancel);
        string[] nodes = [.. candidates.Select(sensor => namespaces.NodeOf(NodeAddress.Parse(sensor.Node)) ?? "")];
        Reading[] access = await session.ReadAsync(nodes, NodeAttribute.AccessLevel, cancel);
        foreach ((SensorInfo sensor, Reading level) in candidates.Zip(access))
        {
            if (expected.Contains(sensor.Id) || Status.MeansNoSuchNode(level.Status))
            {
                names[sensor.Id] = sensor.Name;
                expected.Add(sensor.Id);
            }
        }
    }

    /// <summary>A source of another kind may have had this name, and its sensors have no node id.</summary>
    private bool MayBeBrowsed(SensorInfo sensor)
    {
        try
        {
            _ = NodeAddress.Parse(sensor.Node);
            return settings.Browses.Any(rule => sensor.Name.StartsWith($"{rule.Prefix}.", StringComparison.Ordinal));
        }
        catch (FormatException)
        {
            return false;
        }
    }
}
