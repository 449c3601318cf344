using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace SciTS.Databases.Tests;

/// <summary>What every database across a network must do as well.</summary>
public abstract class ServerContract(Subject subject) : DatabaseContract(subject)
{
    private static readonly RawQuery AnyQuery = new(AllTime, [1]);

    private protected ServerUrl Address => ((ScratchServer)Scratch).Address;

    private bool SpeaksPostgres => Database.Name is "postgres" or "timescale";

    [Fact]
    public async Task A_wrong_password_is_named_but_not_shown()
    {
        var withoutToken = Address.Options.Where(option => option.Key != ServerUrl.TokenOption).ToDictionary();
        IBenchmarkDatabase intruder =
            DatabaseRegistry.Resolve(ScratchServer.TextOf(Address with { Password = "hunter2", Options = withoutToken }));

        Task login = intruder.InspectAsync(default);

        await AssertFailsAsync(DatabaseFault.Setup, "refused the login", login);
        Assert.DoesNotContain("hunter2", intruder.Address + login.Exception);
    }

    [Fact]
    public async Task A_closed_port_is_unavailable()
    {
        using var port = new ClosedPort();

        await AssertFailsAsync(DatabaseFault.Unavailable, "Cannot reach", InspectAsync(Scratch.UrlVia(port.Number)));
    }

    [Fact]
    public async Task Another_kind_of_server_is_named_as_such()
    {
        using var stranger = new CannedServer("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nHello");

        await AssertFailsAsync(DatabaseFault.Setup, "does not answer like", InspectAsync(Scratch.UrlVia(stranger.Port)));
    }

    [Fact]
    public async Task TLS_never_falls_back_to_plain_text()
    {
        using var plain = new CannedServer(SpeaksPostgres ? "N" : "HTTP/1.1 400 Bad Request\r\n\r\n");

        await AssertFailsAsync(DatabaseFault.Setup, "TLS", InspectAsync(TlsUrlVia(plain.Port)));
    }

    [Fact]
    public async Task TLS_refuses_a_certificate_that_nobody_vouches_for()
    {
        using var key = ECDsa.Create();
        using X509Certificate2 selfSigned = new CertificateRequest("CN=127.0.0.1", key, HashAlgorithmName.SHA256)
            .CreateSelfSigned(DateTimeOffset.UnixEpoch, DateTimeOffset.UtcNow.AddDays(1));
        using var impostor = new LoopbackServer(async client =>
        {
            if (SpeaksPostgres)
            {
                await client.ReadExactlyAsync(new byte[8]);
                await client.WriteAsync("S"u8.ToArray());
            }

            await using var tls = new SslStream(client);
            await tls.AuthenticateAsServerAsync(selfSigned);
            await tls.CopyToAsync(Stream.Null);
        });

        await AssertFailsAsync(DatabaseFault.Setup, "remote certificate", InspectAsync(TlsUrlVia(impostor.Port)));
    }

    [Fact]
    public async Task Every_call_to_a_frozen_server_ends_when_it_is_cancelled()
    {
        await LoadAsync([(T0, 1, 1)]);
        using var proxy = new FaultyProxy(Scratch.Port);
        IBenchmarkDatabase frozen = DatabaseRegistry.Resolve(Scratch.UrlVia(proxy.Port));
        ISampleWriter writer = await frozen.OpenWriterAsync(SampleTable.Benchmark, default);
        IQueryReader reader = await frozen.OpenReaderAsync(SampleTable.Benchmark, default);
        using var cancel = new CancellationTokenSource();

        proxy.Stall();
        Task[] calls =
        [
            writer.WriteAsync(Ids(0, 200_000).Select(row => (T0 + row, 2L, 0.5)), cancel.Token),
            reader.ReadAsync(AnyQuery, _ => { }, cancel.Token),
            frozen.InspectAsync(cancel.Token),
            frozen.OpenWriterAsync(SampleTable.Benchmark, cancel.Token),
            frozen.Table.SettleAsync(Patience, cancel.Token),
        ];
        await Task.Delay(200);

        await AssertCancelledAsync(cancel, calls, writer, reader);
    }

    [Fact]
    public async Task A_write_whose_acknowledgement_is_lost_ends_when_it_is_cancelled()
    {
        await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);
        using var proxy = new FaultyProxy(Scratch.Port);
        ISampleWriter writer =
            await DatabaseRegistry.Resolve(Scratch.UrlVia(proxy.Port)).OpenWriterAsync(SampleTable.Benchmark, default);
        using var cancel = new CancellationTokenSource();
        long sentBefore = proxy.BytesToServer;

        proxy.SwallowReplies();
        Task write = writer.WriteAsync([(T0, 1, 1)], cancel.Token);
        await Task.Delay(200);

        Assert.True(proxy.BytesToServer > sentBefore);
        await AssertCancelledAsync(cancel, [write], writer);
    }

    [Fact]
    public async Task A_cut_connection_fails_its_call_and_a_new_one_works()
    {
        await Table.CreateAsync(SortOrder.SensorTime, Manifest, default);
        using var proxy = new FaultyProxy(Scratch.Port);
        IBenchmarkDatabase flaky = DatabaseRegistry.Resolve(Scratch.UrlVia(proxy.Port));
        await using ISampleWriter writer = await flaky.OpenWriterAsync(SampleTable.Benchmark, default);
        await using IQueryReader reader = await flaky.OpenReaderAsync(SampleTable.Benchmark, default);

        proxy.Stall();
        Task[] calls = [writer.WriteAsync([(T0, 1, 1)]), reader.ReadAsync(AnyQuery, _ => { }, default)];
        proxy.Cut();
        await Task.WhenAll(calls.Select(call => AssertFailsAsync(DatabaseFault.Unavailable, $"127.0.0.1:{proxy.Port}", call)));

        proxy.Resume();
        await flaky.WriteAsync([(T0, 1, 2)]);
        Assert.Equal([new(T0, 1, 2)], await flaky.AskAsync(AnyQuery));
    }

    private string TlsUrlVia(int port) =>
        ScratchServer.TextOf(Address with { Tls = true, Endpoint = new Endpoint("127.0.0.1", port) });

    /// <summary>Cancelling and disposing must not wait for the server either.</summary>
    private static Task AssertCancelledAsync(
        CancellationTokenSource cancel, Task[] calls, params IAsyncDisposable[] connections) => Task.Run(async () =>
    {
        Assert.DoesNotContain(calls, call => call.IsCompleted);
        cancel.Cancel();
        await Task.WhenAll(calls.Select(call => Assert.ThrowsAnyAsync<OperationCanceledException>(() => call)));
        await Task.WhenAll(connections.Select(connection => connection.DisposeAsync().AsTask()));
    }).WaitAsync(TimeSpan.FromSeconds(4));
}
