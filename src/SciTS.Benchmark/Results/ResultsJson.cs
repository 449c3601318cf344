using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Results;

public static class ResultsJson
{
    public const string FileName = "results.json";

    internal static JsonSerializerOptions Options { get; } = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        // Keeps the quotes and comparisons in query texts readable. Nothing embeds this JSON in a page.
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        Converters = { new JsonStringEnumConverter<QueryType>(), new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) },
    };

    private static JsonSerializerOptions Indented { get; } = new(Options) { WriteIndented = true };

    /// <summary>Replaces the file in one step, so that a crash leaves the last whole version.</summary>
    public static void Save(BenchmarkResults results, string folder)
    {
        string path = Path.Combine(folder, FileName);
        File.WriteAllText(path + ".tmp", JsonSerializer.Serialize(results, Indented) + "\n");
        File.Move(path + ".tmp", path, overwrite: true);
    }
}
