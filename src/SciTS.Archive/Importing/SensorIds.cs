using SciTS.Recordings;

namespace SciTS.Archive.Importing;

/// <summary>Finds a recording's sensors in the catalog by their names, and adds those that it lacks.</summary>
internal static class SensorIds
{
    private const string Source = "import";

    /// <returns>The ids, in the order of the sensors. A sensor that is in the catalog keeps its id, source and unit.</returns>
    public static async Task<long[]> FindOrAddAsync(
        Destination destination, RecordedSensor[] sensors, string path, CancellationToken cancel)
    {
        ILookup<string, long> catalog =
            (await destination.ReadSensorsAsync(cancel)).ToLookup(sensor => sensor.Name, sensor => sensor.Id);
        long[] ids = Array.ConvertAll(sensors, sensor =>
            SensorInfo.IdOf(sensor.Name) is var hash && catalog.Contains(sensor.Name) && !catalog[sensor.Name].Contains(hash)
                ? catalog[sensor.Name].Min()
                : hash);
        string fileName = Path.GetFileName(path);
        SensorInfo[] added = [.. sensors
            .Select((sensor, number) => new SensorInfo(ids[number], sensor.Name, Source, fileName, sensor.Unit))
            .Where(sensor => !catalog.Contains(sensor.Name))];

        foreach (SensorInfo[] some in added.Chunk(Destination.SensorsAtOnce))
        {
            if (await destination.RegisterAsync(some, cancel) is [var holder, ..])
            {
                string name = Array.FindLast(some, sensor => sensor.Id == holder.Id)!.Name;
                throw new BadInputException($"{path}: the sensor {Findings.Quote(name)} would get the id {holder.Id}, "
                    + $"which {Findings.Quote(holder.Name)} has. Rename it, or give --prefix.");
            }
        }

        return ids;
    }
}
