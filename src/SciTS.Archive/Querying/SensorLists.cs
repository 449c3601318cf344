namespace SciTS.Archive.Querying;

internal static class SensorLists
{
    private const int MostMentioned = 5;
    private const int LongestMention = 100;

    public static long[] Ids(this SensorInfo[] sensors) => Array.ConvertAll(sensors, sensor => sensor.Id);

    public static Dictionary<long, string> NamesById(this SensorInfo[] sensors) =>
        sensors.ToDictionary(sensor => sensor.Id, sensor => sensor.Name);

    /// <summary>The first few names, on one line of a message.</summary>
    public static string Mention(this SensorInfo[] sensors)
    {
        IEnumerable<string> names = sensors.Take(MostMentioned)
            .Select(sensor => string.Concat(sensor.Name.Take(LongestMention).Select(each => char.IsControl(each) ? ' ' : each)));
        string more = sensors.Length > MostMentioned ? $" and {sensors.Length - MostMentioned} more" : "";
        return string.Join(", ", names) + more;
    }
}
