using System.Text.Json.Nodes;

namespace SciTS.Daq.Tests.Support;

/// <summary>The sanitized C programs. A sanitizer's finding changes the exit code.</summary>
internal static class Programs
{
    private static readonly string Folder =
        Environment.GetEnvironmentVariable("SCITS_SANITIZED_BIN") is { Length: > 0 } folder ? folder : NativePrograms.Sanitized;

    /// <param name="options">Divided by spaces.</param>
    /// <param name="wrapper">A command that ends by running its further arguments.</param>
    public static ChildProcess Start(string program, string options, string? folder = null, params string[] wrapper)
    {
        string path = Path.Combine(Folder, program);
        Assert.True(File.Exists(path), $"{path} is missing; run `deploy/native --sanitized`.");
        string[] command = [.. wrapper, path, .. options.Split(' ', StringSplitOptions.RemoveEmptyEntries)];
        return new ChildProcess(
            command[0], command[1..], folder, ("ASAN_OPTIONS", "exitcode=99"), ("UBSAN_OPTIONS", "exitcode=99"));
    }

    public static async Task<Finished> RunAsync(string program, string options, string? folder = null, params string[] wrapper)
    {
        using ChildProcess process = Start(program, options, folder, wrapper);
        return await process.FinishAsync();
    }

    /// <summary>Runs scits-detector, and gives its report.</summary>
    public static async Task<JsonNode> DetectAsync(string options, string? folder = null, params string[] wrapper) =>
        (await RunAsync("scits-detector", options, folder, wrapper)).Expect(0).Report();

    public static JsonNode Report(this Finished finished) => JsonNode.Parse(finished.Output)!;

    public static long Count(this JsonNode report, string key) => (long)report[key]!;
}
