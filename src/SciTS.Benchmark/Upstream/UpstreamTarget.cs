using System.Data.Common;
using SciTS.Common.Text;
using SciTS.Common.Xml;

namespace SciTS.Benchmark.Upstream;

/// <summary>Builds a database URL from the original's connection keys.</summary>
internal static class UpstreamTarget
{
    private static readonly Dictionary<string, Func<ConfigElement, string>> Targets = new(StringComparer.OrdinalIgnoreCase)
    {
        ["PostgresDB"] = keys => FromNpgsql("postgres", keys, "PostgresConnection"),
        ["TimescaleDB"] = keys => FromNpgsql("timescale", keys, "TimescaleConnection"),
        ["InfluxDB"] = InfluxDb,
        ["ClickhouseDB"] = ClickHouse,
        ["DummyDB"] = _ => "null",
    };

    /// <param name="check">Null when --db replaces the file's target.</param>
    public static string[] Read(ConfigElement keys, Action<string>? check)
    {
        if (check is null)
        {
            _ = keys.Has("TargetDatabase");
            return [];
        }

        if (!keys.Has("TargetDatabase"))
        {
            keys.Report("there is no TargetDatabase. Add that key, or give --db.");
        }

        return keys.Secret<string[]>("TargetDatabase", name =>
        {
            string url = Targets.TryGetValue(name, out Func<ConfigElement, string>? urlFrom)
                ? urlFrom(keys)
                : throw new FormatException(name.All(char.IsLetterOrDigit)
                    ? $"SciTS has no target {name}. {Spelling.Suggest(name, Targets.Keys)}"
                    : "This is one of the original's names, such as ClickhouseDB. Give a URL with --db.");
            check(url);
            return [url];
        }, []);
    }

    private static string ClickHouse(ConfigElement keys)
    {
        // The original speaks the native protocol. Its standard port stands for the standard HTTP one.
        int port = keys.Optional("ClickhousePort", Parse.Count(1, ushort.MaxValue), 9000);
        string host = keys.Required("ClickhouseHost", Parse.Text, "localhost");
        string user = Escape(keys.Optional("ClickhouseUser", Parse.Text, "default"));
        string database = Escape(keys.Optional("ClickhouseDatabase", Parse.Text, "default"));
        return $"clickhouse://{user}@{Bracket(host)}:{(port == 9000 ? 8123 : port)}/{database}";
    }

    private static string InfluxDb(ConfigElement keys)
    {
        Uri host = keys.Secret("InfluxDBHost", Parse.HttpUrl, new Uri("http://localhost:8086"));
        string bucket = Escape(keys.Required("InfluxDBBucket", Parse.Text, "scits"));
        string organization = Escape(keys.Required("InfluxDBOrganization", Parse.Text, "scits"));
        string token = Escape(keys.Secret("InfluxDBToken", Parse.Text, ""));
        string scheme = host.Scheme == "https" ? "influxdb+tls" : "influxdb";
        return $"{scheme}://{host.Host}:{host.Port}/{bucket}?org={organization}{(token.Length > 0 ? "&token=" + token : "")}";
    }

    private static string FromNpgsql(string scheme, ConfigElement keys, string key)
    {
        if (!keys.Has(key))
        {
            throw new FormatException($"This target needs the key {key}. Add it, or give --db.");
        }

        return keys.Secret(key, text =>
        {
            DbConnectionStringBuilder parts = ConnectionString(text);
            string user = Part("User Id", "UserId", "Username", "User Name", "UID") ?? "postgres";
            string password = Part("Password", "Pwd", "Psw") is string secret ? ":" + Escape(secret) : "";
            string host = Bracket(Part("Server", "Host") ?? "localhost");
            string tls = Part("SSL Mode", "SslMode") is string mode ? "?sslmode=" + Escape(mode) : "";
            return $"{scheme}://{Escape(user)}{password}@{host}:{Part("Port") ?? "5432"}/{Escape(Part("Database", "DB") ?? user)}{tls}";

            string? Part(params string[] names) => names.Where(parts.ContainsKey).Select(name => (string)parts[name]).FirstOrDefault();
        }, scheme);
    }

    private static DbConnectionStringBuilder ConnectionString(string text)
    {
        try
        {
            return new DbConnectionStringBuilder { ConnectionString = text };
        }
        catch (ArgumentException)
        {
            throw new FormatException("Write it as Server=HOST;Port=5432;Database=NAME;User Id=USER;Password=SECRET;");
        }
    }

    private static string Bracket(string host) => host.Contains(':') && !host.StartsWith('[') ? $"[{host}]" : host;

    private static string Escape(string text) => Uri.EscapeDataString(text);
}
