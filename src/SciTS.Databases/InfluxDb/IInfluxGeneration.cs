namespace SciTS.Databases.InfluxDb;

/// <summary>What InfluxDB 1.x, 2.x and 3 each do in their own way.</summary>
internal interface IInfluxGeneration
{
    /// <summary>Takes line protocol with times in microseconds.</summary>
    string WritePath { get; }

    string NanosecondWritePath { get; }

    /// <summary>Whether a write is acknowledged only once the log is synced; null if the server does not tell.</summary>
    bool? Durable { get; }

    /// <summary>Without this, old rows go only by the retention period of the whole database.</summary>
    bool CanDeleteRows => true;

    /// <summary>Whether it may say "no rows" by sending no chunk at all.</summary>
    bool OmitsEmptyAnswers => false;

    /// <summary>How many of a delivery's requests to send at once.</summary>
    int RequestsAtOnce => 1;

    /// <inheritdoc cref="ServerInfo.Notes"/>
    IReadOnlyList<string> Notes => ["InfluxDB tells only the size of the whole database, so other measurements in it count too."];

    /// <inheritdoc cref="ServerInfo.Warnings"/>
    IReadOnlyList<string> Warnings => [];

    /// <summary>Also proves the login, which /ping does not.</summary>
    Task<bool> HasDatabaseAsync(CancellationToken cancel);

    Task CreateDatabaseAsync(CancellationToken cancel);

    Task<bool> HasMeasurementAsync(string name, CancellationToken cancel);

    Task DropMeasurementAsync(string name, CancellationToken cancel);

    Task DeleteRowsAsync(string measurement, TimeRange range, CancellationToken cancel);

    Task<Dictionary<string, string>> ReadSettingsAsync(CancellationToken cancel);

    Task<StorageState> ReadStorageAsync(string measurement, CancellationToken cancel);
}

/// <param name="Bytes">The size of the data files; null if the server does not tell.</param>
/// <param name="Busy">Whether rows wait in memory or files are being compacted; null if waiting will not help.</param>
/// <param name="Compacting">Rows that only wait in memory cost nothing, until a timer has them written.</param>
internal sealed record StorageState(long? Bytes, bool? Busy, bool Compacting = false);
