using System.Text.Json;

namespace SciTS.Core;

/// <summary>How far the summaries reach, and what retention has removed. Each time begins a quarter of an hour.</summary>
/// <param name="Until">The rows before this time are summarised, except where a <see cref="ChangeNote"/> says otherwise.</param>
/// <param name="RawFrom">Raw rows before this time may have been removed.</param>
/// <param name="SummariesFrom">Summaries before this time may have been removed.</param>
public sealed record SummaryProgress(long Until = 0, long RawFrom = 0, long SummariesFrom = 0);

/// <param name="Due">The server's time by which the writes that it announces are over. Until then it must stay.</param>
public sealed record ChangeNote(long Due, Change[] Changes);

/// <summary>Lets one program at a time write summaries and apply retention.</summary>
/// <param name="Until">The server's time at which it lapses, in case its holder is killed.</param>
/// <param name="RemovesBefore">While its holder removes raw rows before this time, nobody may write such rows.</param>
public sealed record SummaryClaim(long Until, long RemovesBefore = 0);

/// <summary>The <c>Retention</c> of one gateway.</summary>
public sealed record RetentionRule(long Keep);

/// <summary>The records through which writers, readers and summarisers agree, as they were at one moment.</summary>
public sealed class SummaryRecords(IReadOnlyDictionary<string, string> records)
{
    /// <summary>
    /// A quarter of an hour is summarised once it has been over for this long. A row that is stored within half this time needs
    /// no note, so a gateway that keeps up writes none.
    /// </summary>
    public const long Grace = 2 * Micros.Minute;

    /// <summary>It ends in the version of the records' format.</summary>
    private const string Kind = "summaries-1";

    public SummaryProgress Progress { get; } = Parse<SummaryProgress>(records).GetValueOrDefault("") ?? new SummaryProgress();

    public IReadOnlyDictionary<string, ChangeNote> Notes { get; } = Parse<ChangeNote>(records);

    public IReadOnlyDictionary<string, SummaryClaim> Claims { get; } = Parse<SummaryClaim>(records);

    /// <summary>By the names of the gateways.</summary>
    public IReadOnlyDictionary<string, RetentionRule> Rules { get; } = Parse<RetentionRule>(records);

    public static async Task<SummaryRecords> ReadAsync(IRecordStore store, CancellationToken cancel) =>
        new(await store.ReadAsync(Kind, cancel));

    /// <param name="name">Tells apart the records of one type. The progress has none.</param>
    public static Task PutAsync<T>(IRecordStore store, string name, T record, CancellationToken cancel) =>
        store.PutAsync(Kind, PrefixOf<T>() + name, JsonSerializer.Serialize(record), cancel);

    public static Task RemoveAsync<T>(IRecordStore store, string name, CancellationToken cancel) =>
        store.RemoveAsync(Kind, PrefixOf<T>() + name, cancel);

    /// <summary>Stored, so a type's new name must not change it.</summary>
    private static string PrefixOf<T>() => typeof(T).Name switch
    {
        nameof(SummaryProgress) => "progress",
        nameof(ChangeNote) => "change-",
        nameof(SummaryClaim) => "claim-",
        nameof(RetentionRule) => "retention-",
        _ => throw new ArgumentException("This is no record of the summaries.", nameof(T)),
    };

    private static Dictionary<string, T> Parse<T>(IReadOnlyDictionary<string, string> records)
    {
        string prefix = PrefixOf<T>();
        return records.Where(record => record.Key.StartsWith(prefix, StringComparison.Ordinal))
            .ToDictionary(record => record.Key[prefix.Length..], record => Parse<T>(record.Key, record.Value));
    }

    private static T Parse<T>(string key, string json)
    {
        try
        {
            return JsonSerializer.Deserialize<T>(json) ?? throw new JsonException();
        }
        catch (JsonException)
        {
            throw new DatabaseException(
                DatabaseFault.Setup, $"The record {key} in scits_records is damaged; delete it, and run scits summarise.");
        }
    }
}
