using System.Globalization;
using System.Net;
using System.Text.RegularExpressions;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;
using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Hosting;

/// <summary>Turns a URL, and the folder that a path in it starts from, into a database, or throws <see cref="BadInputException"/>.</summary>
public delegate IMonitoringDatabase DatabaseResolver(string url, string folder);

public static partial class GatewayConfigReader
{
    private const long DefaultSpoolSize = 10_000_000_000;
    private const int MostSources = 1_000;
    private const int MostDatabases = 16;
    private const int ShortestToken = 16;

    public static GatewayConfig Read(string path, IReadOnlyList<SourceKind> kinds, DatabaseResolver resolve)
    {
        var file = new ConfigFile(path, []);
        ConfigElement root = file.RootNamed("Gateway");
        ConfigElement spool = root.Child("Spool");
        var config = new GatewayConfig(
            root.Optional("Name", PlainName.Parse, Environment.MachineName),
            Micros.ToTimeSpan(root.Optional("LedgerInterval", Parse.Span(100 * Micros.Millisecond, Micros.Hour), 5 * Micros.Second)),
            new SpoolConfig(
                Path.GetFullPath(spool.Optional("Path", Parse.Text, "spool"), file.Folder), spool.Optional("MaxSize", ByteSize, DefaultSpoolSize)),
            ReadAll(root, [.. kinds.Select(kind => kind.Element)], MostSources, source => source.Name, element =>
                kinds.First(kind => element.Is(kind.Element)).Read(element, file.Folder)),
            ReadAll(root, ["Database"], MostDatabases, database => database.Name, element => ReadDatabase(element, file.Folder, resolve)),
            root.Children("Http").Count > 0 ? ReadHttp(root.Child("Http")) : null);
        ReportRepeatedDatabases(root, config);
        file.ThrowIfMistaken();
        return config;
    }

    private static List<T> ReadAll<T>(ConfigElement root, string[] elementNames, int most, Func<T, string> nameOf, Func<ConfigElement, T?> read)
        where T : class
    {
        IReadOnlyList<ConfigElement> elements = root.Children(elementNames);
        if (elements.Count == 0 || elements.Count > most)
        {
            root.Report($"<Gateway> needs from 1 to {most} of <{string.Join("> or <", elementNames)}>, and has {elements.Count}.");
        }

        var items = new List<T>();
        var lineByName = new Dictionary<string, int>(StringComparer.OrdinalIgnoreCase);
        foreach (ConfigElement element in elements)
        {
            if (read(element) is not T item)
            {
                continue;
            }

            items.Add(item);
            if (element.IsSound && !lineByName.TryAdd(nameOf(item), element.Line))
            {
                element.Report($"the one on line {lineByName[nameOf(item)]} is called {nameOf(item)} too. Give each its own Name.");
            }
        }

        return items;
    }

    private static DatabaseConfig? ReadDatabase(ConfigElement element, string folder, DatabaseResolver resolve)
    {
        if (!element.Has("Url"))
        {
            element.Report("<Database> needs Url. Add one such as Url=\"duckdb:monitor.duckdb\".");
        }

        IMonitoringDatabase? database = element.Secret<IMonitoringDatabase?>("Url", url => resolve(url, folder), null);
        string name = element.Optional("Name", PlainName.Parse, database?.Name ?? "");
        long timeout = element.Optional("Timeout", Parse.Span(100 * Micros.Millisecond, Micros.Hour), Micros.Minute);
        long? retention = element.Optional("Retention", Parse.Span(Micros.Hour, 36_500 * Micros.Day));
        return database is null ? null : new DatabaseConfig(name, database, Micros.ToTimeSpan(timeout), retention);
    }

    private static void ReportRepeatedDatabases(ConfigElement root, GatewayConfig config)
    {
        foreach (var same in config.Databases.GroupBy(each => each.Database.Address).Where(same => same.DistinctBy(each => each.Name).Count() > 1))
        {
            root.Report($"{string.Join(" and ", same.Select(each => each.Name))} are both {same.Key}. Keep one of them.");
        }
    }

    private static HttpConfig ReadHttp(ConfigElement element)
    {
        IPEndPoint listen = element.Optional("Listen", Endpoint, new IPEndPoint(IPAddress.Loopback, 9480));
        string? token = element.Secret<string?>(
            "Token", text => text.Length >= ShortestToken ? text : throw new FormatException($"Use at least {ShortestToken} characters."), null);
        if (!IPAddress.IsLoopback(listen.Address) && !element.Has("Token"))
        {
            element.Report("Listen", "Beyond loopback a token is needed. Add Token=\"${SCITS_HTTP_TOKEN}\".");
        }

        return new HttpConfig(listen, token);
    }

    private static IPEndPoint Endpoint(string text) =>
        HostAndPort().IsMatch(text) && IPEndPoint.TryParse(text.Replace("localhost", "127.0.0.1", StringComparison.OrdinalIgnoreCase), out IPEndPoint? endpoint)
            ? endpoint
            : throw new FormatException("Write an IP address and a port, such as 127.0.0.1:9480.");

    private static long ByteSize(string text)
    {
        Match size = SizeWithUnit().Match(text.ToUpperInvariant());
        double bytes = size.Success
            ? double.Parse(size.Groups[1].Value, CultureInfo.InvariantCulture)
                * Math.Pow(size.Groups[3].Success ? 1024 : 1000, "KMGT".IndexOf(size.Groups[2].Value[0]) + 1)
            : 0;
        return bytes is >= 1e6 and <= 1e13 ? (long)bytes : throw new FormatException("Write a size from 1MB to 10TB, such as 500MB or 10GiB.");
    }

    [GeneratedRegex(@"^(\[.+\]|[^:]+):[0-9]+$")]
    private static partial Regex HostAndPort();

    [GeneratedRegex(@"^([0-9]*\.?[0-9]+)\s*([KMGT])(I)?B$")]
    private static partial Regex SizeWithUnit();
}
