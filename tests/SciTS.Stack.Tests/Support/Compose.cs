namespace SciTS.Stack.Tests.Support;

/// <summary>Runs deploy/compose on a copy of its files, so that the .env that it writes is not the user's.</summary>
public sealed class Compose : IDisposable
{
    public const string XdpOptions = "--interface rx0 --queues 0-1 --source-ports 5000-5003 --no-control";

    private readonly TempFolder root = new();

    public Compose()
    {
        Directory.CreateDirectory(root.PathOf("deploy"));
        foreach (string file in new[] { "compose", "compose.yaml", "compose.xdp.yaml", ".env.example" })
        {
            File.Copy(Repository.PathOf($"deploy/{file}"), PathOf(file));
        }
    }

    public static string Program => Environment.GetEnvironmentVariable("SCITS_COMPOSE") is { Length: > 0 } path
        ? path
        : throw new InvalidOperationException(
            "SCITS_COMPOSE is not set. Set it to the docker-compose program, as tests/run does.");

    public static string[] CommandOf(JsonNode? service) => [.. service!["command"]!.AsArray().Select(word => (string)word!)];

    public string PathOf(string file) => root.PathOf($"deploy/{file}");

    /// <summary>Where a path that Compose has resolved leads in the repository.</summary>
    public string InRepository(JsonNode? path) => Repository.PathOf(Path.GetRelativePath(root.Path, (string)path!));

    /// <summary>The services that would start, as Compose has understood them.</summary>
    public async Task<JsonObject> ServicesAsync(string profile = "", bool xdp = false)
    {
        string[] arguments =
        [
            .. xdp ? new[] { "--file", PathOf("compose.xdp.yaml") } : [],
            .. profile == "" ? [] : new[] { "--profile", profile },
            "config", "--format", "json",
        ];
        Finished config =
            await Shell.RunAsync(PathOf("compose"), arguments, ("SCITS_COMPOSE", Program), ("RECEIVER_OPTIONS", XdpOptions));
        Assert.DoesNotContain("level=warning", config.Expect(0).Errors, StringComparison.Ordinal);
        return JsonNode.Parse(config.Output)!["services"]!.AsObject();
    }

    public void Dispose() => root.Dispose();
}
