using System.Text.Json;
using SciTS.Configuration.Text;

namespace SciTS.Archive.Marks;

/// <summary>A name for a moment, or for a span such as a run.</summary>
/// <param name="To">Null for a moment.</param>
public sealed record Mark(string Name, long From, long? To, string Text)
{
    public const int LongestName = 200;
    public const int LongestText = 4_000;

    public bool Overlaps(TimeRange range) => From < range.To && (To ?? From + 1) > range.From;
}

/// <summary>The marks of one database. Each is a record under its name, whose value is JSON.</summary>
public sealed class MarkStore(IRecordStore records) : IAsyncDisposable
{
    private const string Kind = "mark";
    private const int Format = 1;

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    public static async Task<MarkStore> OpenAsync(IMonitoringDatabase database, CancellationToken cancel) =>
        new(await database.OpenRecordsAsync(cancel));

    /// <summary>In time order.</summary>
    /// <param name="onUnreadable">Gets a sentence for each record that is left out.</param>
    public async Task<List<Mark>> ReadAllAsync(Action<string> onUnreadable, CancellationToken cancel)
    {
        List<Mark> marks = [];
        foreach ((string name, string value) in await records.ReadAsync(Kind, cancel))
        {
            if (Decode(name, value) is Mark mark)
            {
                marks.Add(mark);
            }
            else
            {
                onUnreadable(Unreadable(name));
            }
        }

        return [.. marks.OrderBy(mark => mark.From).ThenBy(mark => mark.Name, StringComparer.Ordinal)];
    }

    /// <summary>Null if there is none that can be read.</summary>
    public async Task<Mark?> FindAsync(string name, CancellationToken cancel)
    {
        IReadOnlyDictionary<string, string> all = await records.ReadAsync(Kind, cancel);
        return all.TryGetValue(name, out string? value) ? Decode(name, value) : null;
    }

    /// <exception cref="BadInputException">There is no such mark.</exception>
    public async Task<Mark> GetAsync(string name, CancellationToken cancel) =>
        Decode(name, await ValueOfAsync(name, cancel)) ?? throw new BadInputException(Unreadable(name));

    public Task PutAsync(Mark mark, CancellationToken cancel) => records.PutAsync(
        Kind, mark.Name, JsonSerializer.Serialize(new Stored(Format, mark.From, mark.To, mark.Text), Json), cancel);

    /// <exception cref="BadInputException">There is no such mark.</exception>
    public async Task RemoveAsync(string name, CancellationToken cancel)
    {
        await ValueOfAsync(name, cancel);
        await records.RemoveAsync(Kind, name, cancel);
    }

    public ValueTask DisposeAsync() => records.DisposeAsync();

    private static string Unreadable(string name) =>
        $"The mark '{name}' is damaged, or was stored by a later version of SciTS. Set it again, or upgrade.";

    private static Mark? Decode(string name, string value)
    {
        try
        {
            Stored? stored = JsonSerializer.Deserialize<Stored>(value, Json);
            return stored is { Format: Format, From: >= 0 and <= Micros.MaxTime, To: null or <= Micros.MaxTime }
                && !(stored.To <= stored.From)
                ? new Mark(name, stored.From, stored.To, stored.Text ?? "")
                : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    private async Task<string> ValueOfAsync(string name, CancellationToken cancel)
    {
        IReadOnlyDictionary<string, string> all = await records.ReadAsync(Kind, cancel);
        if (all.TryGetValue(name, out string? value))
        {
            return value;
        }

        string advice = Spelling.Suggest(name, all.Keys) is [.., '?'] question ? question : "scits query marks lists them.";
        throw new BadInputException($"No mark is called '{Secrets.Hide(name)}'. {advice}");
    }

    private sealed record Stored(int Format, long From, long? To, string? Text);
}
