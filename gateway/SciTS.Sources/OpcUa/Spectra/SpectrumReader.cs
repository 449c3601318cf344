using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Reads the nodes under which scits-receiver publishes its spectrum.</summary>
internal sealed class SpectrumReader(Session session) : ISpectrumReader
{
    private const string DaqNamespace = "urn:scits:daq";

    private Namespaces? namespaces;

    /// <summary>A reading from which the sizes of the arrays are known. They hold for as long as the receiver runs.</summary>
    private Spectrum? first;

    public static async Task<ISpectrumReader> OpenAsync(OpcUaSettings settings, CancellationToken cancel)
    {
        // The recorded connection gives the same warnings.
        var connector = new Connector(settings.Server, _ => { });
        return new SpectrumReader(await connector.ConnectAsync($"SciTS page ({settings.Name})", cancel));
    }

    public async Task<Spectrum> ReadAsync(int? channel, CancellationToken cancel)
    {
        namespaces ??= await session.ReadNamespacesAsync(cancel);
        first ??= await ReadAsync(rangeOfChannel: null, cancel);
        long points = first.Summed.Length;
        bool hasSpectrum = points > 0 && channel < first.ChannelCounts.Length;
        return await ReadAsync(hasSpectrum ? RangeOf(channel!.Value * points, points) : null, cancel);
    }

    public ValueTask DisposeAsync() => session.DisposeAsync();

    /// <summary>OPC UA allows no range whose two ends are equal.</summary>
    private static string RangeOf(long start, long length) => length == 1 ? $"{start}" : $"{start}:{start + length - 1}";

    private static OpcUaException NoSpectrum() => new("This receiver publishes no spectrum. Upgrade scits-receiver to see it.");

    /// <summary>Empty for a node that the receiver lacks.</summary>
    private static double[] TakeArray(Reply reply)
    {
        Status status = reply.TakeStatus();
        double[] numbers = reply.TakeColumn<double>(reply.Take<int>()).ToArray();
        if (status.IsBad && !Status.MeansNoSuchNode(status.Code))
        {
            throw new OpcUaException($"The receiver refused to give its spectrum ({status}).");
        }

        return Array.TrueForAll(numbers, double.IsFinite) ? numbers : throw new OpcUaException("The spectrum holds no counts.");
    }

    /// <summary>In one request, so that all the counts are of one moment.</summary>
    private async Task<Spectrum> ReadAsync(string? rangeOfChannel, CancellationToken cancel)
    {
        List<(string Name, string Range)> wanted = [("Seconds", ""), ("ChannelCounts", ""), ("BinWidth", ""), ("Summed", "")];
        if (rangeOfChannel is not null)
        {
            wanted.Add(("ByChannel", rangeOfChannel));
        }

        Request request = new Request(ChildCommand.Arrays)
            .PutEach(wanted, (each, node) => each.Put(NodeOf(node.Name)).Put(node.Range));
        using Reply reply = await session.CallAsync("Read", request, cancel);
        return reply.TakeEach(TakeArray) is [[double seconds], [_, ..] counts, var binWidth, var summed, .. var ofChannel]
            ? new Spectrum(seconds, counts, binWidth.FirstOrDefault(), summed, ofChannel.FirstOrDefault([]))
            : throw NoSpectrum();
    }

    private string NodeOf(string name) =>
        namespaces?.NodeOf(new NodeAddress(DaqNamespace, 0, $"s=Spectrum.{name}")) ?? throw NoSpectrum();
}
