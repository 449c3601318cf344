using System.Text.RegularExpressions;

namespace SciTS.Stack.Tests.Support;

/// <summary>
/// The stack's C programs, run with the commands of compose.yaml. Each host becomes loopback, and each port a free one.
/// </summary>
internal sealed class Simulators(JsonObject services, Func<JsonNode?, string> inRepository) : IDisposable
{
    private readonly TempFolder folder = new();
    private readonly Dictionary<string, int> ports = [];
    private readonly Dictionary<string, ChildProcess> running = [];

    public IEnumerable<string> Names => services.Where(
        service => service.Value!["command"]?[0]?.ToString().StartsWith("scits-", StringComparison.Ordinal) == true)
        .OrderBy(service => service.Value!["depends_on"] is not null)
        .Select(service => service.Key);

    public ChildProcess this[string name] => running[name];

    /// <summary>Starts a service, in place of the one that runs.</summary>
    public void Start(string name, params string[] more)
    {
        running.GetValueOrDefault(name)?.Dispose();
        running[name] = Launch(name, more);
    }

    /// <summary>Starts another of the same.</summary>
    public ChildProcess Launch(string name, params string[] more)
    {
        string[] command = Compose.CommandOf(services[name]);
        string options = string.Join(' ', command[1..]);
        options = Regex.Replace(options, @"--source-ports (\d+)-(\d+)", "--tiles 4");
        options = Regex.Replace(options, @"(?<=port )\d+", port => PortFor(port.Value));
        options = Regex.Replace(options, @"(?<=(host|--address|--to) )\S+", Loopback);
        options = Regex.Replace(options, @"(?<=--config )\S+", path => BuilderConfig(services[name]!, path.Value));
        return new ChildProcess(NativePrograms.PathOf(command[0]), [.. options.Split(' '), .. more], folder.Path);
    }

    /// <summary>Where an endpoint of the stack's network is here.</summary>
    public string EndpointFor(Uri endpoint)
    {
        Assert.Contains(
            $"host {endpoint.Host} --", string.Join(' ', Compose.CommandOf(services[endpoint.Host])), StringComparison.Ordinal);
        return $"opc.tcp://127.0.0.1:{PortFor(Invariant($"{endpoint.Port}"))}";
    }

    public string Errors() => string.Concat(running.Select(program => $"{program.Key}:\n{program.Value.Errors}"));

    public void Dispose()
    {
        running.Values.ToList().ForEach(program => program.Dispose());
        folder.Dispose();
    }

    private string BuilderConfig(JsonNode service, string path)
    {
        string text = File.ReadAllText(
            inRepository(service["volumes"]!.AsArray().Single(volume => (string?)volume!["target"] == path)!["source"]));
        text = Regex.Replace(text, "(?<=\"PORT\": \")[^\"]+", port => PortFor(port.Value));

        // A node that a busy machine holds up must not be given up for dead.
        return folder.Write($"{Guid.NewGuid():N}.json", Regex.Replace(text, "(?<=\"HOST\": \")[^\"]+", Loopback))
            + " --timeout 300";
    }

    private string Loopback(Match host) =>
        host.Value == "0.0.0.0" || services.ContainsKey(host.Value)
            ? "127.0.0.1"
            : throw new InvalidOperationException($"{host} is no service.");

    private string PortFor(string port) =>
        Invariant($"{(ports.TryGetValue(port, out int free) ? free : ports[port] = FreePort.Next())}");
}
