using System.Text.RegularExpressions;
using SciTS.Configuration.Text;
using SciTS.Databases.ClickHouse;
using SciTS.Databases.DuckDb;
using SciTS.Databases.InfluxDb;
using SciTS.Databases.Monitoring;
using SciTS.Databases.Null;
using SciTS.Databases.Postgres;
using SciTS.Databases.Timescale;

namespace SciTS.Databases;

/// <summary>Turns what a user typed after <c>--db</c> into a database.</summary>
public static partial class DatabaseRegistry
{
    private static readonly Registration[] All =
    [
        Server(ClickHouseDatabase.Kind, url => new ClickHouseDatabase(url)),
        Server(InfluxDatabase.Kind, url => new InfluxDatabase(url)),
        Server(TimescaleDatabase.Kind, url => new TimescaleDatabase(url)),
        Server(PostgresDatabase.Kind, url => new PostgresDatabase(url)),
        new("duckdb", Alias: null, DuckDbDatabase.FromUrl),
        new("null", Alias: null, (url, _) => NullDatabase.FromUrl(url)),
    ];

    public static IReadOnlyList<string> Names { get; } = [.. All.Select(database => database.Name)];

    /// <summary>Opens nothing. Dispose the result if it is <see cref="IDisposable"/>.</summary>
    /// <param name="baseFolder">Where a relative file path starts; by default the current folder.</param>
    /// <exception cref="BadInputException">The URL is wrong. The message repeats no secret.</exception>
    public static IBenchmarkDatabase Resolve(string url, string? baseFolder = null)
    {
        url = url.Trim();
        string scheme = Scheme().Match(url).Groups["name"].Value;
        Registration? found = Array.Find(All, database => database.IsCalled(scheme));
        return found is null ? throw Unknown(url, scheme) : found.Create(url, baseFolder);
    }

    /// <summary>Like <see cref="Resolve"/>, for the monitoring tables. The result needs no disposing.</summary>
    public static IMonitoringDatabase ResolveMonitoring(string url, string? baseFolder = null) => Resolve(url, baseFolder) switch
    {
        { Address: "duckdb" } => throw new BadInputException(
            "Plain duckdb is a temporary file that nobody could read later; name a file, as in duckdb:monitor.duckdb."),
        IMonitoringDatabase database => new MonitoringOnly(database),
        var other => throw new BadInputException(
            $"The database {other.Name} stores nothing; name a file, as in duckdb:monitor.duckdb, or a server."),
    };

    private static Registration Server(ServerKind kind, Func<ServerUrl, IBenchmarkDatabase> create) =>
        new(kind.Name, kind.Alias, (url, _) => create(ServerUrlParser.Resolve(kind, url)));

    private static BadInputException Unknown(string url, string scheme)
    {
        // Any other text may be a login that lacks its scheme.
        bool safeToRepeat = scheme.Length > 0 && (url.Contains("://", StringComparison.Ordinal) || !url.Contains('@'));
        return new BadInputException(safeToRepeat
            ? $"Unknown database '{scheme}'. {Spelling.Suggest(scheme, Names)}"
            : $"A database URL starts with one of: {string.Join(", ", Names)}.");
    }

    [GeneratedRegex(@"^(?<name>[A-Za-z][A-Za-z0-9-]{0,23})(:|\+|$)")]
    private static partial Regex Scheme();

    private sealed record Registration(string Name, string? Alias, Func<string, string?, IBenchmarkDatabase> Create)
    {
        public bool IsCalled(string scheme) => new[] { Name, Alias }.Contains(scheme, StringComparer.OrdinalIgnoreCase);
    }
}
