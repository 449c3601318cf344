namespace SciTS.Databases.Tests;

/// <summary>Tests that need to know one database's stored format or its protocol.</summary>
public abstract class OneDatabaseMonitoringTest(string name) : MonitoringTest
{
    public override Task InitializeAsync() => UseAsync(name);

    [Fact]
    public async Task Format_1_is_read_and_extended()
    {
        await MakeFormat1Async();
        SensorEvent stored = new(T0, 1, EventKinds.Bad, 0x8000_0000, "cold");

        Assert.Equal([new(1, "cryo.t1", "plant", "ns=2;s=T1", "K")], await SensorsAsync());
        await using IMonitoringWriter writer = await OpenAsync();
        await WriteAsync(writer, 2, 4);
        await WriteEventsAsync(writer, 2, Events(2, 4));
        await writer.RegisterAsync([new(1, "cryo.t1", "plant")], default);

        Assert.Equal(Rows(1, 4), await SamplesAsync());
        Assert.Equal([stored, .. Events(2, 4)], await EventsAsync());
        Assert.Equal([new(1, "cryo.t1", "plant")], await SensorsAsync());
    }

    /// <summary>Frozen: what format 1 made, holding the rows that <see cref="Format_1_is_read_and_extended"/> expects.</summary>
    protected abstract Task MakeFormat1Async();

    /// <summary>Halves and doubles its deliveries like the gateway, so that later ones reach past the refused one.</summary>
    /// <param name="reopens">Whether each delivery has a new connection, as after a crash.</param>
    protected async Task AssertOnlyRefusedRowsAreLostAsync(bool reopens)
    {
        const int Count = 24;
        IMonitoringWriter writer = await OpenAsync();
        await Scratch.RefuseSamplesAsync(5);
        List<long> refused = [];

        long first = 0, size = 12;
        while (first < Count)
        {
            long end = Math.Min(Count, first + size);
            Exception? error = await Record.ExceptionAsync(() => WriteAsync(writer, first, end));
            Assert.True(error is null or DatabaseException { Fault: DatabaseFault.Refused }, error?.Message);
            if (error is null)
            {
                (first, size) = (end, 2 * size);
            }
            else if (end - first == 1)
            {
                refused.Add(first);
                (first, size) = (end, 1);
            }
            else
            {
                size = (end - first) / 2;
            }

            if (reopens)
            {
                await writer.DisposeAsync();
                writer = await OpenAsync();
            }
        }

        await writer.DisposeAsync();
        Assert.Equal([5], refused);
        Assert.Equal([.. Rows(0, 5), .. Rows(6, Count)], await SamplesAsync());
    }

    /// <summary>
    /// The request that holds <paramref name="marker"/> gets no answer. The gateway gives up, and repeats the
    /// delivery.
    /// </summary>
    protected async Task AssertALostAnswerIsHarmlessAsync(string marker, bool wasStored)
    {
        using var proxy = new FaultyProxy(Scratch.Port);
        using var patience = new CancellationTokenSource();
        await using IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(Scratch.UrlVia(proxy.Port))
            .OpenMonitoringWriterAsync(default);
        await WriteAsync(writer, 0, 4);

        proxy.SwallowRepliesTo(marker);
        Task attempt = WriteAsync(writer, 4, 8, patience.Token);
        await Eventually.TrueAsync(async () => proxy.HasSwallowed && (await SamplesAsync()).Count == (wasStored ? 8 : 4));
        await patience.CancelAsync();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => attempt);
        await using IMonitoringWriter again = await OpenAsync();
        Task retry = WriteAsync(again, 4, 8);
        proxy.Cut();
        await retry;

        Assert.Equal(Rows(0, 8), await SamplesAsync());
    }
}
