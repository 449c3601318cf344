using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Benchmark.Upstream;

/// <summary>The original's Glances keys. A class, since a record would print the URL with its password.</summary>
internal sealed class GlancesSettings
{
    public const string DiskKey = "GlancesDisk";
    public const string FileSystemKey = "GlancesStorageFileSystem";
    public const string InterfaceKey = "GlancesNIC";
    public const string ProcessKey = "GlancesDatabasePid";

    private static readonly string[] ChoosingKeys = [DiskKey, FileSystemKey, InterfaceKey, ProcessKey];

    public required Uri Url { get; init; }

    public required string Path { get; init; }

    public required TimeSpan Period { get; init; }

    /// <summary>The process, interface, disk and mount point to report, by the key that names each.</summary>
    public required IReadOnlyDictionary<string, string> Choices { get; init; }

    /// <returns>Null unless the file names both a Glances and where to write.</returns>
    public static GlancesSettings? Read(ConfigElement keys)
    {
        Uri? url = keys.Secret<Uri?>("GlancesUrl", Parse.HttpUrl, null);
        string? path = keys.Optional<string?>("GlancesOutput", Parse.Text, null);
        long period = keys.Optional("GlancesPeriod", Parse.SpanIn(Micros.Second, Micros.Second, Micros.Day), Micros.Second);
        Dictionary<string, string> choices =
            ChoosingKeys.Where(keys.Has).ToDictionary(key => key, key => keys.Optional(key, Parse.Text, ""));
        if (url is null != path is null)
        {
            keys.Warn("no system metrics are recorded without both GlancesUrl and GlancesOutput.");
        }

        return url is null || path is null
            ? null
            : new GlancesSettings { Url = url, Path = path, Period = Micros.ToTimeSpan(period), Choices = choices };
    }
}
