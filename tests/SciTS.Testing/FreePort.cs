using System.Net;
using System.Net.Sockets;

namespace SciTS.Testing;

public static class FreePort
{
    // Below the range that Linux gives to outgoing connections, so a server can stop and come back to its port.
    private const int Lowest = 20_000;
    private const int Count = 12_000;

    private static int last = Random.Shared.Next(Count);

    /// <summary>A loopback port on which nothing listens now, and which this process has not been given lately.</summary>
    public static int Next()
    {
        for (int attempt = 1; ; attempt++)
        {
            int port = Lowest + (Interlocked.Increment(ref last) % Count);
            using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                socket.Bind(new IPEndPoint(IPAddress.Loopback, port));
                return port;
            }
            catch (SocketException busy) when (busy.SocketErrorCode == SocketError.AddressAlreadyInUse && attempt < Count)
            {
                // Try the next one.
            }
        }
    }
}
