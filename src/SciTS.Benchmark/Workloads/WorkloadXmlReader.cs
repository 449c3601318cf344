using System.Text.RegularExpressions;
using SciTS.Benchmark.Generators;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Benchmark.Workloads;

/// <summary>Reads a workload in SciTS's own XML.</summary>
internal static partial class WorkloadXmlReader
{
    /// <param name="folder">Where a recording's relative path starts.</param>
    public static WorkloadFile Read(ConfigFile file, string folder, Action<string>? checkDatabase)
    {
        ConfigElement root = file.RootNamed("Workload");
        ConfigElement dataElement = root.Child("Data");
        bool replays = dataElement.Has(ReplayReader.FileAttribute);
        ReplayedData? replay = replays ? ReplayReader.Read(dataElement, folder, file.Warnings) : null;
        DataSpec data = replays ? replay?.Spec ?? DataSpecReader.StandIn : DataSpecReader.Read(dataElement);
        var queries = new QuerySpecReader(dataElement.IsSound ? data : null);
        IReadOnlyList<ConfigElement> ingestions = root.Children("Ingestion", "Mixed");
        var workload = new Workload
        {
            Name = root.Optional("Name", Parse.Text, Path.GetFileNameWithoutExtension(file.Path)),
            Data = data,
            Replay = replay,
            SortOrder = dataElement.Optional("SortOrder", Parse.Choice<SortOrder>, SortOrder.SensorTime),
            TimeoutMicros = root.Optional("Timeout", WorkloadLimits.Timeout, Workload.DefaultTimeout),
            Ingestions = [.. ingestions.SelectMany(element => IngestionSpecReader.Read(element, data, queries))],
            Queries = [.. root.Children("Query").Select(queries.ReadRepeated)],
        };
        if (ingestions.Count + workload.Queries.Count == 0)
        {
            root.Report("there is nothing to run. Add an <Ingestion>, a <Mixed> or a <Query>.");
        }

        string[] databases = ReadDatabases(root, checkDatabase);
        Uri? glances = root.Secret<Uri?>("GlancesUrl", Parse.HttpUrl, null);
        return new WorkloadFile(workload, databases, glances, file.Warnings);
    }

    private static string[] ReadDatabases(ConfigElement root, Action<string>? check)
    {
        if (!root.Has("TargetDatabase") || check is null)
        {
            return ["duckdb"];
        }

        return root.Secret<string[]>("TargetDatabase", text =>
        {
            string[] urls = BetweenDatabases().Split(Parse.Text(text));
            Array.ForEach(urls, check);
            return urls;
        }, []);
    }

    /// <summary>A comma, but not one inside a password or an option.</summary>
    [GeneratedRegex(@"\s*,\s*(?=[\w+]+(?:://|\s*,|$)|duckdb:)", RegexOptions.IgnoreCase)]
    private static partial Regex BetweenDatabases();
}
