using System.Text.Json.Nodes;

namespace SciTS.Page.Tests.Support;

/// <summary>A gateway's real overview, with many troubles, long names and large numbers added.</summary>
internal static class TroubledOverview
{
    private const string LongName = "a_source_whose_name_is_as_long_as_any_name_that_a_config_allows";

    public static async Task<JsonNode> MakeAsync(ScriptedGateway gateway)
    {
        await gateway.PublishAsync(gateway.Announce($"{LongName}.Receiver.Total.Packets"), [(Micros.Now, 1)]);
        await gateway.PublishAsync(gateway.Announce($"{LongName}.Receiver.Total.Lost.RingFull"), [(Micros.Now, 9_876_543_210)]);
        JsonNode overview = await gateway.GetAsync("api/overview");
        JsonArray sources = overview["status"]!["sources"]!.AsArray();
        foreach (string name in Enumerable.Range(0, 20).Select(number => $"{LongName}{number}").Append("dead"))
        {
            JsonNode source = sources[0]!.DeepClone();
            (source["name"], source["problem"]) = (name, name == "dead" ? "It is gone." : null);
            sources.Add(source);
        }

        JsonNode ledger = overview["status"]!["databases"]![0]!["ledger"]!;
        (ledger["received"], ledger["stored"], ledger["dropped"]!["evicted"]) = (9_876_543_210, 9_753_086_421, 123_456_789);
        overview["findings"] = new JsonArray(
            Finding("losing", "database duckdb", "evicted"),
            Finding("losing", "survivor.Builder", "IncompleteEvents"),
            Finding("unrecorded", "source dead", "down"),
            Finding("attention", "a", "idle"),
            Finding("attention", "b", "idle"),
            Finding("attention", "c", "idle"));
        return overview;
    }

    private static JsonObject Finding(string level, string where, string kind) =>
        new() { ["level"] = level, ["where"] = where, ["kind"] = kind, ["what"] = $"{LongName} {LongName}", ["sensor"] = null };
}
