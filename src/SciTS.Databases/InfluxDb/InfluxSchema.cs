using System.Text;
using SciTS.Databases.Shared;
using static SciTS.Databases.Monitoring.MonitoringTables;

namespace SciTS.Databases.InfluxDb;

/// <summary>
/// A measurement has no comment and begins with its first point, so the marks are points of a measurement of
/// their own.
/// </summary>
internal sealed class InfluxSchema(InfluxSession session)
{
    public const string Marks = "scits_format";

    private static readonly Dictionary<string, string[]> Fields = new()
    {
        [Samples] = ["value"],
        [Events] = ["status", "text"],
        [Sensors] = ["name", "source", "node", "unit"],
    };

    private string Server => session.Url.Server;

    public async Task RequireAsync(CancellationToken cancel)
    {
        string[] missing = Public;
        if (await session.Generation.HasDatabaseAsync(cancel))
        {
            missing = await FindUnmarkedAsync(cancel);
        }

        if (missing is [var table, ..])
        {
            throw Missing(Server, table);
        }
    }

    public async Task CreateMissingAsync(CancellationToken cancel)
    {
        if (!await session.Generation.HasDatabaseAsync(cancel))
        {
            await session.Generation.CreateDatabaseAsync(cancel);
        }

        if (await FindUnmarkedAsync(cancel) is [_, ..] unmarked)
        {
            await session.WriteNanosecondsAsync(
                Encoding.UTF8.GetBytes(string.Concat(unmarked.Select(MonitoringLines.MarkOf))), cancel);
        }
    }

    private async Task<string[]> FindUnmarkedAsync(CancellationToken cancel)
    {
        HashSet<string> marked = await ReadMarkedAsync(cancel);
        foreach (string table in Public)
        {
            Task<bool> isForeign = marked.Contains(table) ? WasReplacedAsync(table, cancel) : IsTakenAsync(table, cancel);
            if (await isForeign)
            {
                throw Foreign(Server, table);
            }
        }

        return [.. Public.Except(marked)];
    }

    /// <summary>The marks are read again, since another gateway may have just written both them and its first rows.</summary>
    public async Task<bool> IsTakenAsync(string table, CancellationToken cancel)
    {
        if (!await session.Generation.HasMeasurementAsync(table, cancel))
        {
            return false;
        }

        HashSet<string> marked = await ReadMarkedAsync(cancel);
        return !marked.Contains(table);
    }

    /// <summary>A mark outlives a dropped measurement, and must not vouch for a stranger that took its name.</summary>
    private async Task<bool> WasReplacedAsync(string table, CancellationToken cancel)
    {
        List<Dictionary<string, string>> fields = await session.QueryAsync($"SHOW FIELD KEYS FROM {table}", cancel);
        if (fields.Count == 0 || fields.Exists(field => Fields[table].Contains(field["fieldKey"])))
        {
            return false;
        }

        return await session.Generation.HasMeasurementAsync(table, cancel);
    }

    public async Task<HashSet<string>> ReadMarkedAsync(CancellationToken cancel)
    {
        List<Dictionary<string, string>> marks = await session.QueryAsync($"SELECT mark, target FROM {Marks}", cancel);
        marks.ForEach(mark => CheckMark(Server, DatabaseErrors.Quote(mark["target"]), mark["mark"]));
        return [.. marks.Select(mark => mark["target"])];
    }
}
