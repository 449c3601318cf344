using SciTS.Archive.Timelines;
using SciTS.Recordings;

namespace SciTS.Archive.Importing;

/// <summary>Finds a recording's sensors in the catalog by their names, and adds those that it lacks.</summary>
internal static class SensorIds
{
    /// <returns>The ids, in the order of the sensors. A sensor that is in the catalog keeps its id, source and unit.</returns>
    public static async Task<long[]> FindOrAddAsync(
        ImportConnection connection, RecordedSensor[] sensors, string path, CancellationToken cancel)
    {
        IReadOnlyList<SensorInfo> known = await connection.ReadSensorsAsync(cancel);
        ILookup<string, long> catalog = known.ToLookup(sensor => sensor.Name, sensor => sensor.Id);
        long[] ids = Array.ConvertAll(sensors, sensor => IdOf(sensor.Name, catalog));
        string fileName = Path.GetFileName(path);
        SensorInfo[] added = [.. sensors
            .Select((sensor, number) => new SensorInfo(ids[number], sensor.Name, Catalog.ImportSource, fileName, sensor.Unit))
            .Where(sensor => !catalog.Contains(sensor.Name))];

        foreach (SensorInfo[] some in added.Chunk(ImportConnection.SensorsAtOnce))
        {
            IReadOnlyList<SensorInfo> holders = await connection.RegisterAsync(some, cancel);
            if (holders is [var holder, ..])
            {
                string name = Array.FindLast(some, sensor => sensor.Id == holder.Id)!.Name;
                throw new BadInputException($"{path}: the sensor {Phrases.Quote(name)} would get the id {holder.Id}, "
                    + $"which {Phrases.Quote(holder.Name)} has. Rename it, or give --prefix.");
            }
        }

        return ids;
    }

    /// <summary>The name's hash, unless the catalog has that name only under other ids.</summary>
    private static long IdOf(string name, ILookup<string, long> catalog)
    {
        long hash = SensorInfo.IdOf(name);
        return catalog.Contains(name) && !catalog[name].Contains(hash) ? catalog[name].Min() : hash;
    }
}
