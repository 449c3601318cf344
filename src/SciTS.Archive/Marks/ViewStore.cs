using System.Text.Json;

namespace SciTS.Archive.Marks;

/// <param name="Address">The part of the live page's address from its # on.</param>
public sealed record SavedView(string Name, string Address);

/// <summary>The saved views of one database. Each is a record under its name, whose value is JSON.</summary>
public sealed class ViewStore(IRecordStore records)
{
    private const string Kind = "view";
    private const int Format = 1;
    private const int MostViews = 1_000;
    private const int LongestName = 200;
    private const int LongestAddress = 12_000;

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web);

    /// <summary>By name.</summary>
    /// <param name="onUnreadable">Gets a sentence for each record that is left out.</param>
    public async Task<List<SavedView>> ReadAllAsync(Action<string> onUnreadable, CancellationToken cancel)
    {
        List<SavedView> views = [];
        foreach ((string name, string value) in await records.ReadAsync(Kind, cancel))
        {
            if (Decode(value) is string address)
            {
                views.Add(new SavedView(name, address));
            }
            else
            {
                onUnreadable($"The view '{name}' is damaged, or was saved by a later version of SciTS.");
            }
        }

        return [.. views.OrderBy(view => view.Name, StringComparer.OrdinalIgnoreCase)];
    }

    /// <summary>Replaces a view of the same name.</summary>
    public async Task PutAsync(SavedView view, CancellationToken cancel)
    {
        if (view.Name.Length is 0 or > LongestName || view.Name.Any(char.IsControl))
        {
            throw new BadInputException($"name: Give a name of up to {LongestName} characters, on one line.");
        }

        if (!view.Address.StartsWith('#') || view.Address.Length > LongestAddress)
        {
            throw new BadInputException($"address: Give the page's address from its # on, in up to {LongestAddress} characters.");
        }

        IReadOnlyDictionary<string, string> all = await records.ReadAsync(Kind, cancel);
        if (all.Count >= MostViews && !all.ContainsKey(view.Name))
        {
            throw new BadInputException($"A database keeps up to {MostViews} views. Remove one first.");
        }

        await records.PutAsync(Kind, view.Name, JsonSerializer.Serialize(new Stored(Format, view.Address), Json), cancel);
    }

    public async Task RemoveAsync(string name, CancellationToken cancel)
    {
        if (!(await records.ReadAsync(Kind, cancel)).ContainsKey(name))
        {
            throw new BadInputException("No view has this name.");
        }

        await records.RemoveAsync(Kind, name, cancel);
    }

    private static string? Decode(string value)
    {
        try
        {
            return JsonSerializer.Deserialize<Stored>(value, Json) is { Format: Format } stored ? stored.Address : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    private sealed record Stored(int Format, string? Address);
}
