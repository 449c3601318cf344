using System.Text.Json;
using System.Xml.Linq;

namespace SciTS.Cli.Demo;

/// <param name="Port">It is ready once this TCP port answers. The next program starts then.</param>
internal sealed record DemoProgram(string Name, string Arguments, int? Port = null)
{
    /// <summary>A builder node that has ended is started again, so that one can watch it rejoin its run.</summary>
    public bool ComesBack => Name == "scits-builder";
}

/// <summary>The demo's programs, and the files that they and the gateway read.</summary>
internal sealed class DemoPlan
{
    public const string ConfigFile = "gateway.xml";
    public const string DatabaseUrl = "duckdb:demo.duckdb";

    /// <summary>Time to open the page, and to see it calm first.</summary>
    private const int SecondsUntilFaults = 8;

    private readonly Ports ports;
    private readonly XElement config = new("Gateway", new XAttribute("Name", "demo"), new XAttribute("LedgerInterval", "1s"));

    public DemoPlan(bool withFaults, int pagePort, Ports ports)
    {
        this.ports = ports;
        AddPlant(withFaults);
        AddReadout();
        AddBuilders();
        AddReceiver(withFaults);
        config.Add(
            XElement.Parse("""<Spool MaxSize="1GB"/>"""),
            XElement.Parse($"""<Database Url="{DatabaseUrl}" Retention="400d"/>"""),
            XElement.Parse($"""<Http Listen="127.0.0.1:{pagePort}"/>"""));
        Files[ConfigFile] = config.ToString();
    }

    public List<DemoProgram> Programs { get; } = [];

    public Dictionary<string, string> Files { get; } = [];

    private void AddPlant(bool withFaults)
    {
        int port = ports.Next();
        string excursion = withFaults ? $"--excursion --excursion-at {(DateTime.UtcNow.Second + SecondsUntilFaults) % 60}" : "";
        Programs.Add(new DemoProgram("scits-plant", $"--port {port} --oddities {excursion}", port));
        AddSource("plant", port, """
            <Browse Path="Objects/Cryostat/ColdPlateTemperature" Interval="0ms"
                    Low="3.5" High="5" Hysteresis="0.2" StaleAfter="10s" Severity="major"
                    Guidance="Check the helium flow. If it is normal, call the cryogenics expert."/>
            <Browse Path="Objects/Cryostat" Interval="0ms"/>
            <Browse Path="Objects/Magnets" Interval="0ms"/>
            <Browse Path="Objects/Vacuum" Interval="0ms"/>
            <Browse Path="Objects/HighVoltage" Interval="0ms"/>
            <Browse Path="Objects/Oddities/a;b*"/>
            """);
    }

    private void AddReceiver(bool withFaults)
    {
        // A small histogram and no raw data, so that it can run for days.
        string data = $"--port {ports.Next()} --mode energy-histo --payload-size 1024 --channels 166 --bins 1024 --bin-shift 14";
        string loss = withFaults ? $"--skip 0.1 --burst-first {SecondsUntilFaults} --burst-every 60 --burst-length 15" : "";
        string pixels = withFaults ? "--dead-channel 47 --noisy-channel 112" : "";
        AddDaqProgram("scits-receiver", $"{data} --no-control --no-pin", "daq", "Receiver");
        Programs.Add(new DemoProgram("scits-detector", $"{data} --rate 200 --order random --spectrum tritium {loss} {pixels}"));
    }

    private void AddReadout()
    {
        int port = ports.Next();
        AddDaqProgram("scits-readout", $"buffer --port {port} --rate 500 --memory 4M", "readout", "Readout");
        Programs.Add(new DemoProgram("scits-readout", $"request --port {port} --patience 0"));
    }

    private void AddBuilders()
    {
        string[] nodes = ["node1", "node2"];
        Files["builder.json"] = JsonSerializer.Serialize(new
        {
            GENERATOR = new { MEAN = 200, STD_DEV = 20, FREQUENCY = 500 },
            GENERAL = new { MAX_FRAGMENT_SIZE = 240, BULKED_EVENTS = 25, CREDITS = 40 },
            ENDPOINTS = nodes.ToDictionary(node => node, _ => new { HOST = "127.0.0.1", PORT = ports.Next() }),
        });
        // A busy laptop must not look like a dead node.
        Array.ForEach(
            nodes, node => AddDaqProgram("scits-builder", $"--config builder.json --node {node} --timeout 60", node, "Builder"));
    }

    private void AddDaqProgram(string program, string arguments, string source, string folder)
    {
        int port = ports.Next();
        Programs.Add(new DemoProgram(program, $"{arguments} --opcua-port {port}", port));
        AddSource(source, port, $"""<Browse Path="Objects/{folder}" Interval="0ms"/>""");
    }

    private void AddSource(string name, int port, string sensors) =>
        config.Add(
            XElement.Parse($"""<OpcUa Name="{name}" Endpoint="opc.tcp://127.0.0.1:{port}" Security="None">{sensors}</OpcUa>"""));
}
