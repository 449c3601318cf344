using System.Globalization;
using System.Net;
using System.Net.Sockets;
using SciTS.Configuration.Text;
using SciTS.Gateway.Sources;

namespace SciTS.Sources.Tests;

/// <summary>A whole source in one file. It reads an instrument that sends lines of a time and a value over TCP.</summary>
internal sealed record ToySource(string Name, int Port) : SourceSettings(Name), ISource
{
    public static SourceKind Kind { get; } =
        new("Toy", (name, element, _) => new ToySource(name, element.Required("Port", Parse.Count(1, ushort.MaxValue), 1)));

    public override string Address => $"127.0.0.1:{Port}";

    public override long? SilenceThatIsAGap => Micros.Second;

    private SensorInfo Level => new(SensorInfo.IdOf($"{Name}.level"), $"{Name}.level", Name, Unit: "mm");

    public override ISource CreateSource() => this;

    public async Task<SourceCheck> CheckAsync(CancellationToken cancel)
    {
        using StreamReader lines = await ConnectAsync(cancel);
        await ReadLineAsync(lines, cancel);
        return new SourceCheck(true, $"The instrument at {Address}", [Level.Name]);
    }

    public async Task ReadAsync(ISourceOutlet outlet, CancellationToken stop)
    {
        if (outlet.Announce(Level) is string objection)
        {
            throw new SourceException(objection);
        }

        using StreamReader lines = await ConnectAsync(stop);
        using var batch = new SourceBatch();
        while (true)
        {
            (long time, double value) = await ReadLineAsync(lines, stop);
            batch.Clear();
            batch.Samples.Add(time, Level.Id, value);
            await outlet.PublishAsync(batch, heardUntil: time);
            outlet.Status.Sensors = 1;
            outlet.Status.Up($"Reading {Address}.");
        }
    }

    private async Task<StreamReader> ConnectAsync(CancellationToken cancel)
    {
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp);
        try
        {
            await socket.ConnectAsync(IPAddress.Loopback, Port, cancel);
            return new StreamReader(new NetworkStream(socket, ownsSocket: true));
        }
        catch (Exception error) when (error is SocketException or IOException)
        {
            socket.Dispose();
            throw new SourceException($"{Address} does not answer ({error.Message}).", error);
        }
    }

    private async Task<(long Time, double Value)> ReadLineAsync(StreamReader lines, CancellationToken cancel)
    {
        try
        {
            string[] fields = (await lines.ReadLineAsync(cancel) ?? throw new EndOfStreamException()).Split(' ');
            return (long.Parse(fields[0], CultureInfo.InvariantCulture), double.Parse(fields[1], CultureInfo.InvariantCulture));
        }
        catch (IOException error)
        {
            throw new SourceException($"The connection to {Address} was lost.", error);
        }
    }
}
