using System.Net;
using System.Net.Sockets;

namespace SciTS.OpcUa.Tests;

/// <summary>Faults of the server, the network and the child.</summary>
public sealed class RecoveryTests : SourceTest
{
    private const string Impatient = "Security='None' Timeout='2s'";

    [Fact]
    public async Task It_starts_while_the_server_is_down()
    {
        Plant plant = await StartPlantAsync(Load);
        plant.Kill();
        Start(plant.Endpoint);
        await LogsAsync($"No OPC UA server answers at {plant.Endpoint}");
        await plant.RestartAsync(Load);
        await FreshValuesAsync();

        Assert.Equal((null, 4, 0), (Status.Problem, Status.Sensors, Status[SourceCounter.Reconnects]));
        AssertNothingMissing();
    }

    [Fact]
    public async Task After_a_restart_it_follows_moved_namespaces_and_finds_new_variables()
    {
        Plant plant = await StartPlantAsync(Load);
        Start(plant.Endpoint, AllLoad + $"<Sensor Name='plant.Load.S0' Node='nsu={Plant.Namespace};i=1'/>");
        await FreshValuesAsync();
        SensorInfo[] before = Outlet.Catalog;
        await plant.RestartAsync(["--load", "5", "--rate", "20", "--extra-namespace", .. OldHistory()]);
        await FreshValuesAsync(5);

        AssertNothingMissing(5);
        Assert.Equal(before, Outlet.Catalog[..4]);
        Assert.InRange(Status[SourceCounter.Reconnects], 1, long.MaxValue);
    }

    [Theory]
    [InlineData("-KILL")]
    [InlineData("-STOP")]
    public async Task A_dead_or_frozen_child_is_replaced_and_its_session_goes_on(string signal)
    {
        Start((await StartPlantAsync(LoadWith(history: false))).Endpoint, attributes: Impatient);
        await FreshValuesAsync();
        int child = Children[^1];
        using var kill = new ChildProcess("sh", ["-c", $"kill {signal} {child}"]);
        await UntilAsync(() => Status[SourceCounter.Reconnects] > 0);
        await FreshValuesAsync();

        Assert.Matches(signal == "-KILL" ? "scits-opcua ended with exit code 137" : "heartbeat|gone silent", Outlet.Log);
        Assert.False(Directory.Exists($"/proc/{child}"));
        AssertNothingMissing();
    }

    [Fact]
    public async Task It_closes_the_sessions_that_it_left_so_a_server_with_one_place_takes_it_back()
    {
        FaultyProxy proxy = Own(new FaultyProxy((await StartPlantAsync([.. Load, "--max-sessions", "1"])).Port));
        Start(Loopback(proxy.Port));
        for (int cuts = 0; cuts < 3; cuts++)
        {
            await FreshValuesAsync();
            proxy.Cut();
            await UntilAsync(() => Status.Problem is not null);
            proxy.Resume();
        }

        await FreshValuesAsync();
        await StopAsync();
        Assert.DoesNotContain("BadTooManySessions", Outlet.Log);
        Assert.True((await CheckAsync(Loopback(proxy.Port))).Passed);
        AssertNothingMissing();
    }

    [Fact]
    public async Task A_port_that_accepts_and_hangs_up_is_not_hammered()
    {
        var listener = Own(new TcpListener(IPAddress.Loopback, FreePort.Next()));
        listener.Start();
        Task<SourceCheck> check = CheckAsync($"opc.tcp://{listener.LocalEndpoint}");
        int connections = 0;
        while (await Task.WhenAny(check, listener.AcceptSocketAsync()) is Task<Socket> accepted)
        {
            (await accepted).Dispose();
            connections++;
        }

        Assert.Equal((false, 1), ((await check).Passed, connections));
    }

    [Fact]
    public async Task A_lost_notification_message_is_fetched_again_from_a_server_without_history()
    {
        SpoilingProxy proxy = await StartThroughProxyAsync(history: false);
        proxy.Spoil(SpoilingProxy.Publish, SpoilingProxy.BadTimeout, times: 3);
        await UntilAsync(() => proxy.IsDone);
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.InRange(proxy.Passed(SpoilingProxy.Republish), 1, 3);
        Assert.Single(Children);
    }

    [Fact]
    public async Task Lost_messages_that_the_server_no_longer_has_are_a_gap()
    {
        // The plant keeps 32.
        SpoilingProxy proxy = await StartThroughProxyAsync(history: false, "Security='None'");
        proxy.Spoil(SpoilingProxy.Publish, SpoilingProxy.BadTimeout, times: 36);
        await LogsAsync("A notification message was lost, and the server does not send it again (BadMessageNotAvailable)");
        await FreshValuesAsync();

        Assert.NotEqual(0, AssertGapsCoverWhatIsMissing());
    }

    [Fact]
    public async Task A_subscription_that_goes_silent_in_a_living_session_is_rebuilt()
    {
        SpoilingProxy proxy = await StartThroughProxyAsync();
        proxy.Spoil(SpoilingProxy.Publish, SpoilingProxy.BadTimeout, int.MaxValue);
        // The first new child resumes the session, and the second gives it up.
        await UntilAsync(() => Children.Length > 2);
        Assert.Contains("The subscription has gone silent", Outlet.Log);
        proxy.Spoil(SpoilingProxy.Publish, 0, times: 0);
        await FreshValuesAsync();
        AssertNothingMissing();
    }

    [Theory]
    [InlineData("Security='None' Timeout='3s'")]
    [InlineData("Security='None' Timeout='3s' QueueSize='5'")]
    public async Task A_full_disk_holds_the_source_up_and_loses_nothing(string attributes)
    {
        Start((await StartPlantAsync(Load)).Endpoint, attributes: attributes);
        await FreshValuesAsync();
        var room = new TaskCompletionSource();
        Outlet.Room = room.Task;
        await Task.Delay(5_000);
        room.SetResult();
        await FreshValuesAsync();

        AssertNothingMissing();
        Assert.Equal(attributes.Contains("QueueSize"), Status[SourceCounter.Overflows] > 0);
        Assert.Equal(0, Status[SourceCounter.Reconnects]);
    }

    [Fact]
    public async Task Stopping_delivers_the_messages_that_were_on_their_way()
    {
        SpoilingProxy proxy = Own(new SpoilingProxy((await StartPlantAsync([.. Load, "--no-history"])).Port));
        Start(Loopback(proxy.Port), attributes: "Security='None' Timeout='6s'");
        await FreshValuesAsync();
        var room = new TaskCompletionSource();
        Outlet.Room = room.Task;
        await UntilAsync(() => Outlet.IsHeldUp);
        // Requests keep their order. So once a heartbeat that began after now is answered, every Publish request is out.
        int heartbeats = proxy.Passed(SpoilingProxy.Read);
        await UntilAsync(() => proxy.Passed(SpoilingProxy.Read) >= heartbeats + 2 && proxy.UnansweredPublishRequests == 0);
        Outlet.CallsUntilCrash = 100;
        Task stopped = StopAsync();
        room.SetResult();
        await stopped;

        // The call that was held up, and one for each Publish request that was outstanding.
        Assert.InRange(100 - Outlet.CallsUntilCrash, 5, 6);
        AssertNothingMissing();
    }

    private async Task<SpoilingProxy> StartThroughProxyAsync(bool history = true, string attributes = Impatient)
    {
        SpoilingProxy proxy = Own(new SpoilingProxy((await StartPlantAsync(LoadWith(history))).Port));
        Start(Loopback(proxy.Port), attributes: attributes);
        await FreshValuesAsync();
        return proxy;
    }
}
