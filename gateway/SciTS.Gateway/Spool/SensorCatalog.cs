namespace SciTS.Gateway.Spool;

/// <summary>Every sensor that this spool has known. Each change has a number, by which a database asks for what it lacks.</summary>
internal sealed class SensorCatalog
{
    private readonly Dictionary<long, SensorInfo> byId;
    private readonly Dictionary<string, SensorInfo> announcedByName = [];
    private readonly List<SensorInfo> announced = [];
    private readonly List<SensorInfo> changes;

    public SensorCatalog(List<SensorInfo> known)
    {
        changes = known;
        byId = known.ToDictionary(sensor => sensor.Id);
    }

    public int Revision
    {
        get
        {
            lock (changes)
            {
                return changes.Count;
            }
        }
    }

    public SensorInfo? Find(long id)
    {
        lock (changes)
        {
            return byId.GetValueOrDefault(id);
        }
    }

    /// <summary>Only among the sensors of this run.</summary>
    public SensorInfo? FindAnnounced(string name)
    {
        lock (changes)
        {
            return announcedByName.GetValueOrDefault(name);
        }
    }

    /// <summary>The sensors of this run, without the first <paramref name="count"/>.</summary>
    public SensorInfo[] AnnouncedSince(int count)
    {
        lock (changes)
        {
            return [.. announced.Skip(count)];
        }
    }

    /// <returns>Null, or why the sensor cannot be told from one that this run has announced.</returns>
    public string? Announce(SensorInfo sensor)
    {
        lock (changes)
        {
            SensorInfo? holder = byId.GetValueOrDefault(sensor.Id);
            if (holder is not null && holder.Name != sensor.Name && announcedByName.GetValueOrDefault(holder.Name)?.Id == sensor.Id)
            {
                return $"{sensor.Name} has the id {sensor.Id}, which is {holder.Name}'s. Give one of them another Id.";
            }

            if (announcedByName.GetValueOrDefault(sensor.Name) is SensorInfo namesake && (namesake.Id, namesake.Source) != (sensor.Id, sensor.Source))
            {
                return $"The source {namesake.Source} has a sensor named {sensor.Name} already. Rename one of them.";
            }

            if (holder != sensor)
            {
                changes.Add(byId[sensor.Id] = sensor);
            }

            if (!announcedByName.ContainsKey(sensor.Name))
            {
                announced.Add(byId[sensor.Id]);
            }

            announcedByName[sensor.Name] = byId[sensor.Id];
            return null;
        }
    }

    /// <summary>The sensors that changed in [from, to), as they are now.</summary>
    public SensorInfo[] Changes(int from, int to)
    {
        lock (changes)
        {
            return [.. changes.GetRange(from, to - from).Select(sensor => sensor.Id).Distinct().Select(id => byId[id])];
        }
    }
}
