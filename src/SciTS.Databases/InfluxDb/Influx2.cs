using System.Globalization;
using System.Text.Json;

namespace SciTS.Databases.InfluxDb;

/// <summary>
/// InfluxDB 2.x, where the database is a bucket. InfluxQL finds it through the mapping that 2.4 and later derive.
/// </summary>
internal sealed class Influx2 : IInfluxGeneration
{
    public const string OrgOption = "org";

    private static readonly string[] Settings =
    [
        "storage-wal-fsync-delay", "storage-cache-max-memory-size",
        "storage-cache-snapshot-memory-size", "storage-cache-snapshot-write-cold-duration",
    ];

    private readonly InfluxHttp http;
    private readonly InfluxSession session;
    private readonly string org;

    public Influx2(InfluxHttp http, InfluxSession session)
    {
        (this.http, this.session) = (http, session);
        if (InfluxHttp.TokenOf(http.Url) is null || http.Url.Option(OrgOption) is not { } name)
        {
            throw new DatabaseException(
                DatabaseFault.Setup, $"{http.Url.Server} is version 2; add ?org=NAME&token=TOKEN to the URL.");
        }

        org = name;
        WritePath = InfluxHttp.PathOf("api/v2/write", ("org", org), ("bucket", Bucket), ("precision", "us"));
    }

    public string WritePath { get; }

    public string NanosecondWritePath => InfluxHttp.PathOf("api/v2/write", ("org", org), ("bucket", Bucket), ("precision", "ns"));

    public bool? Durable => true;

    private string Bucket => http.Url.Database;

    public async Task<bool> HasDatabaseAsync(CancellationToken cancel) => await FindBucketIdAsync(cancel) is not null;

    public async Task CreateDatabaseAsync(CancellationToken cancel)
    {
        string orgId = await http.GetJsonAsync(
            InfluxHttp.PathOf("api/v2/orgs", ("org", org)), found =>
                found.GetProperty("orgs")[0].GetProperty("id").ToString(), cancel);
        var keptForever = new { orgID = orgId, name = Bucket, retentionRules = Array.Empty<object>() };
        await http.SendAsync(HttpMethod.Post, "api/v2/buckets", InfluxHttp.Json(keptForever), cancel);
    }

    public Task<bool> HasMeasurementAsync(string name, CancellationToken cancel) =>
        session.HasRowsAsync($"SHOW SERIES FROM {name} LIMIT 1", cancel);

    public Task DropMeasurementAsync(string name, CancellationToken cancel) =>
        session.ExecuteAsync($"DROP MEASUREMENT {name}", cancel);

    public Task<Dictionary<string, string>> ReadSettingsAsync(CancellationToken cancel) => http.GetJsonAsync(
        "api/v2/config",
        answer => answer.GetProperty("config").EnumerateObject()
            .Where(setting => Settings.Contains(setting.Name))
            .ToDictionary(setting => setting.Name, setting => setting.Value.ToString()),
        cancel);

    public async Task<StorageState> ReadStorageAsync(string measurement, CancellationToken cancel)
    {
        string label = $"bucket=\"{await FindBucketIdAsync(cancel)}\"";
        return await http.GetAsync(
            "metrics", text =>
                StorageIn([.. text.Split('\n').Where(line => line.Contains(label, StringComparison.Ordinal))]), cancel);
    }

    /// <param name="metrics">Lines of Prometheus text: name{labels} value.</param>
    private static StorageState StorageIn(string[] metrics)
    {
        if (metrics.Length == 0)
        {
            return new StorageState(Bytes: null, Busy: null);
        }

        double waiting =
            Total("storage_cache_inuse_bytes") + Total("storage_compactions_active") + Total("storage_compactions_queued");
        return new StorageState((long)Total("storage_tsm_files_disk_bytes"), Busy: waiting > 0);

        double Total(string name) => metrics
            .Where(line => line.StartsWith(name + "{", StringComparison.Ordinal))
            .Sum(line => double.Parse(line.AsSpan(line.LastIndexOf(' ')), CultureInfo.InvariantCulture));
    }

    /// <summary>Pages through the buckets, because asking for a missing one by name gives the same 404 as a wrong org.</summary>
    public async Task<string?> FindBucketIdAsync(CancellationToken cancel)
    {
        const int PageSize = 100;
        for (int offset = 0; ; offset += PageSize)
        {
            string path = InfluxHttp.PathOf(
                "api/v2/buckets", ("org", org), ("limit", Invariant($"{PageSize}")), ("offset", Invariant($"{offset}")));
            Dictionary<string, string> ids = await http.GetJsonAsync(path, IdsByName, cancel);
            if (ids.TryGetValue(Bucket, out string? id) || ids.Count < PageSize)
            {
                return id;
            }
        }

        static Dictionary<string, string> IdsByName(JsonElement page) => page.GetProperty("buckets").EnumerateArray()
            .ToDictionary(bucket => bucket.GetProperty("name").ToString(), bucket => bucket.GetProperty("id").ToString());
    }
}
