using System.Net;
using System.Net.Sockets;

namespace SciTS.Cli.Demo;

/// <summary>Loopback ports for the demo, which must run beside a real gateway or another demo.</summary>
internal sealed class Ports
{
    // Below those that Linux gives to outgoing connections, one of which could take a port before its program does.
    private int last = Random.Shared.Next(10_000, 19_000);

    public static bool IsFree(int port) =>
        CanBind(port, SocketType.Stream, ProtocolType.Tcp) && CanBind(port, SocketType.Dgram, ProtocolType.Udp);

    public static bool Answers(int port) =>
        Succeeds(SocketType.Stream, ProtocolType.Tcp, socket => socket.Connect(IPAddress.Loopback, port));

    public int Next()
    {
        int port = Enumerable.Range(last + 1, 1_000).FirstOrDefault(IsFree);
        if (port == 0)
        {
            throw new IOException("The demo finds no free port on 127.0.0.1. Check that the loopback interface is up.");
        }

        last = port;
        return port;
    }

    private static bool CanBind(int port, SocketType type, ProtocolType protocol) =>
        Succeeds(type, protocol, socket => socket.Bind(new IPEndPoint(IPAddress.Loopback, port)));

    private static bool Succeeds(SocketType type, ProtocolType protocol, Action<Socket> attempt)
    {
        using var socket = new Socket(AddressFamily.InterNetwork, type, protocol);
        try
        {
            attempt(socket);
            return true;
        }
        catch (SocketException)
        {
            return false;
        }
    }
}
