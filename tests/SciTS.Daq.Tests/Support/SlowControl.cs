using System.Net;
using System.Net.Sockets;
using System.Text;

namespace SciTS.Daq.Tests.Support;

/// <summary>A client of the receiver's control port.</summary>
internal sealed class SlowControl : IDisposable
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(90);

    private readonly Socket socket;
    private readonly StreamReader reader;

    private SlowControl(Socket connected)
    {
        socket = connected;
        reader = new StreamReader(new NetworkStream(socket));
    }

    public static async Task<SlowControl> ConnectAsync(int port)
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        await socket.ConnectAsync(IPAddress.Loopback, port);
        return new SlowControl(socket);
    }

    public void Send(string text) => socket.Send(Encoding.ASCII.GetBytes(text));

    public void StopSending() => socket.Shutdown(SocketShutdown.Send);

    public async Task ExpectAsync(params string[] lines)
    {
        foreach (string line in lines)
        {
            Assert.Equal(line, await reader.ReadLineAsync().WaitAsync(Patience));
        }
    }

    public Task<string?> SnapshotAsync()
    {
        Send("SNAPSHOT\n");
        return reader.ReadLineAsync().WaitAsync(Patience);
    }

    public Task<string> ReadToEndAsync() => reader.ReadToEndAsync().WaitAsync(Patience);

    public void Dispose()
    {
        reader.Dispose();
        socket.Dispose();
    }
}
