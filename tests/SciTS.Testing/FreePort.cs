using System.Net;
using System.Net.Sockets;

namespace SciTS.Testing;

public static class FreePort
{
    // Below the range that Linux gives to outgoing connections, so a server can stop and come back to its port.
    private const int Lowest = 20_000;
    private const int Blocks = 20;
    private const int BlockSize = 600;

    // Suites run side by side. Each keeps a block to itself by listening on that block's first port.
    private static readonly Socket Claim =
        Enumerable.Range(0, Blocks).Select(block => TryOpen(Lowest + (block * BlockSize), listen: true))
            .First(socket => socket is not null)!;

    private static int last = Random.Shared.Next(BlockSize);

    /// <summary>A loopback port on which nothing listens now, and which no test has been given lately.</summary>
    public static int Next()
    {
        int first = ((IPEndPoint)Claim.LocalEndPoint!).Port + 1;
        for (int attempt = 0; attempt < BlockSize; attempt++)
        {
            int port = first + (Interlocked.Increment(ref last) % (BlockSize - 1));
            using Socket? socket = TryOpen(port, listen: false);
            if (socket is not null)
            {
                return port;
            }
        }

        throw new InvalidOperationException($"No port from {first} on is free.");
    }

    private static Socket? TryOpen(int port, bool listen)
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        try
        {
            socket.Bind(new IPEndPoint(IPAddress.Loopback, port));
            if (listen)
            {
                socket.Listen();
            }

            return socket;
        }
        catch (SocketException busy) when (busy.SocketErrorCode == SocketError.AddressAlreadyInUse)
        {
            socket.Dispose();
            return null;
        }
    }
}
