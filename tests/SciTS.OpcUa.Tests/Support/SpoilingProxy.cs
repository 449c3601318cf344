using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;

namespace SciTS.OpcUa.Tests.Support;

/// <summary>Passes an unsecured connection on, but turns chosen responses into failures. Their content is then lost.</summary>
internal sealed class SpoilingProxy : IDisposable
{
    public const ushort Publish = 829;
    public const ushort Republish = 835;
    public const ushort Read = 634;
    public const ushort HistoryRead = 667;
    public const uint BadTimeout = 0x800A_0000;

    private const ushort PublishRequest = 826;

    // A chunk has its kind, its size and four ids, then the response's type, time, handle and result.
    private const int HeaderSize = 8;
    private const int TypeOffset = 26;
    private const int ResultOffset = 40;

    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentDictionary<ushort, int> passed = [];
    private (ushort Type, uint Result) spoiled;
    private int remaining;
    private volatile Holdup? holdup;

    public SpoilingProxy(int serverPort)
    {
        listener.Start();
        _ = Task.Run(async () =>
        {
            while (true)
            {
                _ = RelayAsync(await listener.AcceptTcpClientAsync(), serverPort);
            }
        });
    }

    public int Port => ((IPEndPoint)listener.LocalEndpoint).Port;

    public bool IsDone => Volatile.Read(ref remaining) <= 0;

    public int UnansweredPublishRequests => Passed(PublishRequest) - Passed(Publish);

    /// <summary>How many messages of a type have passed.</summary>
    public int Passed(ushort type) => passed.GetValueOrDefault(type);

    public void Spoil(ushort type, uint result, int times)
    {
        spoiled = (type, result);
        Volatile.Write(ref remaining, times);
    }

    /// <summary>Holds the next response of a type back, delivers it, and hangs up on every client until it is mended.</summary>
    public Task DelayOneAndBreakAsync(ushort type, TimeSpan delay)
    {
        holdup = new Holdup(type, delay, new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously));
        return holdup.Delivered.Task;
    }

    public void Mend() => holdup = null;

    public void Dispose() => listener.Dispose();

    private async Task RelayAsync(TcpClient client, int serverPort)
    {
        using (client)
        using (var server = new TcpClient { NoDelay = true })
        {
            client.NoDelay = true;
            await server.ConnectAsync(IPAddress.Loopback, serverPort);
            await Task.WhenAny(
                EditAsync(client.GetStream(), server.GetStream()), EditAsync(server.GetStream(), client.GetStream()));
        }
    }

    private async Task EditAsync(Stream from, Stream to)
    {
        bool startsMessage = true;
        while (holdup is not { Delivered.Task.IsCompleted: true })
        {
            byte[] chunk = new byte[HeaderSize];
            await from.ReadExactlyAsync(chunk);
            Array.Resize(ref chunk, BinaryPrimitives.ReadInt32LittleEndian(chunk.AsSpan(4)));
            await from.ReadExactlyAsync(chunk.AsMemory(HeaderSize));
            bool hasType = startsMessage && chunk is [(byte)'M', ..];
            ushort type = hasType ? BinaryPrimitives.ReadUInt16LittleEndian(chunk.AsSpan(TypeOffset)) : default;
            if (hasType && !IsDone && type == spoiled.Type)
            {
                Interlocked.Decrement(ref remaining);
                BinaryPrimitives.WriteUInt32LittleEndian(chunk.AsSpan(ResultOffset), spoiled.Result);
            }

            startsMessage = chunk[3] == 'F';
            Holdup? held = holdup?.Type == type ? holdup : null;
            await Task.Delay(held?.Delay ?? TimeSpan.Zero);
            await to.WriteAsync(chunk);
            held?.Delivered.TrySetResult();
            passed.AddOrUpdate(type, 1, (_, count) => count + 1);
        }
    }

    private sealed record Holdup(ushort Type, TimeSpan Delay, TaskCompletionSource Delivered);
}
