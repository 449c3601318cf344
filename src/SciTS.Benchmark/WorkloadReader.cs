using SciTS.Benchmark.Upstream;
using SciTS.Benchmark.Workloads;
using SciTS.Configuration.Xml;

namespace SciTS.Benchmark;

/// <summary>Reads a workload in SciTS's own XML, or in the original SciTS's .config format.</summary>
public static class WorkloadReader
{
    /// <param name="checkDatabase">
    /// Throws <see cref="BadInputException"/> for a URL that it refuses. Null when --db replaces the file's.
    /// </param>
    public static WorkloadFile Read(string path, IEnumerable<string> overrides, Action<string>? checkDatabase)
    {
        var file = new ConfigFile(path, overrides);

        // A path on the command line starts from the current folder, and one in the file from the file's.
        string folder = overrides.Any(NamesRecording) ? "" : Path.GetDirectoryName(path) ?? "";
        WorkloadFile result = file.Root.Is("configuration")
            ? UpstreamReader.Read(file, checkDatabase)
            : WorkloadXmlReader.Read(file, folder, checkDatabase);
        file.ThrowIfMistaken();
        return result;
    }

    private static bool NamesRecording(string setting) =>
        setting.Split('=')[0].Trim().Equals(ReplayReader.FileAttribute, StringComparison.OrdinalIgnoreCase);
}
