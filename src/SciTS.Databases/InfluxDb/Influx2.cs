using System.Globalization;
using SciTS.Databases.Shared;
using InfluxDB.Client.Api.Domain;

namespace SciTS.Databases.InfluxDb;

/// <summary>InfluxDB 2.x, where the database is a bucket with a mapping for InfluxQL.</summary>
internal sealed class Influx2 : IInfluxGeneration
{
    public const string OrgOption = "org";

    private static readonly string[] Settings =
    [
        "storage-wal-fsync-delay", "storage-cache-max-memory-size",
        "storage-cache-snapshot-memory-size", "storage-cache-snapshot-write-cold-duration",
    ];

    /// <summary>About all the times that InfluxDB stores.</summary>
    private static readonly DateTime Earliest = new(1678, 1, 1, 0, 0, 0, DateTimeKind.Utc), Latest = Earliest.AddYears(584);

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
        Admin = new Influx2Admin(http, org);
        WritePath = InfluxHttp.PathOf("api/v2/write", ("org", org), ("bucket", BucketName), ("precision", "us"));
    }

    public Influx2Admin Admin { get; }

    public string WritePath { get; }

    public string NanosecondWritePath =>
        InfluxHttp.PathOf("api/v2/write", ("org", org), ("bucket", BucketName), ("precision", "ns"));

    public bool? Durable => true;

    private string BucketName => http.Url.Database;

    public async Task<bool> HasDatabaseAsync(CancellationToken cancel) =>
        await Admin.FindBucketAsync(cancel) is Bucket bucket && await Admin.IsMappedAsync(bucket, cancel).OrWithoutRights(true);

    /// <summary>The server derives a mapping for most buckets, but not for one whose name has a slash.</summary>
    public async Task CreateDatabaseAsync(CancellationToken cancel)
    {
        Bucket bucket = await Admin.FindBucketAsync(cancel) ?? await Admin.CreateBucketAsync(cancel);
        if (!await Admin.IsMappedAsync(bucket, cancel))
        {
            await Admin.MapAsync(bucket, cancel);
        }
    }

    public Task<bool> HasMeasurementAsync(string name, CancellationToken cancel) =>
        session.HasRowsAsync($"SHOW SERIES FROM {name} LIMIT 1", cancel);

    public Task DropMeasurementAsync(string name, CancellationToken cancel) => Admin.DeleteAsync(name, Earliest, Latest, cancel);

    /// <summary>The server deletes its last time too, and the client's times have steps of 100 ns.</summary>
    public Task DeleteRowsAsync(string measurement, TimeRange range, CancellationToken cancel) => range.From < range.To
        ? Admin.DeleteAsync(measurement, Micros.ToUtc(range.From), Micros.ToUtc(range.To).AddTicks(-1), cancel)
        : Task.CompletedTask;

    public Task<Dictionary<string, string>> ReadSettingsAsync(CancellationToken cancel) => http.GetJsonAsync(
        "api/v2/config",
        answer => answer.GetProperty("config").EnumerateObject()
            .Where(setting => Settings.Contains(setting.Name))
            .ToDictionary(setting => setting.Name, setting => setting.Value.ToString()),
        cancel);

    public async Task<StorageState> ReadStorageAsync(string measurement, CancellationToken cancel)
    {
        Bucket? bucket = await Admin.FindBucketAsync(cancel);
        string label = $"bucket=\"{bucket?.Id}\"";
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

        bool compacting = Total("storage_compactions_active") + Total("storage_compactions_queued") > 0;
        bool busy = compacting || Total("storage_cache_inuse_bytes") > 0;
        return new StorageState((long)Total("storage_tsm_files_disk_bytes"), busy, compacting);

        double Total(string name) => metrics
            .Where(line => line.StartsWith(name + "{", StringComparison.Ordinal))
            .Sum(line => double.Parse(line.AsSpan(line.LastIndexOf(' ')), CultureInfo.InvariantCulture));
    }
}
