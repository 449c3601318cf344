using System.Net;
using System.Net.Sockets;
using System.Text;
using static System.FormattableString;

namespace SciTS.Sources.Tests.Rigs;

/// <summary>The instrument that <see cref="ToySource"/> reads.</summary>
internal sealed class ToyRig : ISourceRig
{
    private readonly TcpListener listener = new(IPAddress.Loopback, 0);

    public int Port => ((IPEndPoint)listener.LocalEndpoint).Port;

    public string Sensor => "rig.level";

    public static Task<ISourceRig> StartAsync()
    {
        var rig = new ToyRig();
        rig.listener.Start();
        _ = Task.Run(rig.AcceptAsync);
        return Task.FromResult<ISourceRig>(rig);
    }

    public string Attributes(int port, bool withSecret) => $"Port='{port}'";

    public double ValueAt(long time) => time % 1_000;

    public void Dispose() => listener.Dispose();

    /// <summary>It ends, as each connection does, by the exception of a closed socket.</summary>
    private async Task AcceptAsync()
    {
        while (true)
        {
            _ = SendAsync(await listener.AcceptSocketAsync());
        }
    }

    private async Task SendAsync(Socket client)
    {
        using (client)
        {
            while (true)
            {
                long time = Micros.Now;
                await client.SendAsync(Encoding.ASCII.GetBytes(Invariant($"{time} {ValueAt(time)}\n")));
                await Task.Delay(50);
            }
        }
    }
}
