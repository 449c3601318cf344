namespace SciTS.Databases.Tests;

/// <summary>This part covers whose the tables are, their format, and refusals.</summary>
public abstract partial class MonitoringContract
{
    /// <summary>Frozen: what format 1 made, holding the rows that <see cref="Format_1_is_read_and_extended"/> expects.</summary>
    protected abstract Task MakeFormat1Async();

    protected virtual Task MarkSamplesAsync(string mark) => Scratch.ExecuteAsync($"COMMENT ON TABLE samples IS '{mark}'");

    protected virtual Task AddForeignEventsAsync() => Scratch.ExecuteAsync("CREATE TABLE events (title text)");

    protected virtual Task DropAsync(string table) => Scratch.ExecuteAsync($"DROP TABLE {table}");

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

    [Fact]
    public async Task A_newer_format_is_neither_written_nor_read()
    {
        await (await OpenAsync()).DisposeAsync();

        await MarkSamplesAsync("SciTS monitoring format 2");

        await AssertFailsAsync(DatabaseFault.Setup, "upgrade SciTS", OpenAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "upgrade SciTS", SensorsAsync());
    }

    [Fact]
    public async Task Beside_a_foreign_table_nothing_is_made_and_a_reader_never_makes_any()
    {
        await AddForeignEventsAsync();

        await AssertFailsAsync(DatabaseFault.Setup, "events that SciTS did not make", OpenAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "events that SciTS did not make", SensorsAsync());

        await DropAsync("events");
        await AssertFailsAsync(DatabaseFault.Setup, "has no table samples", SensorsAsync());
        await AssertFailsAsync(DatabaseFault.Setup, "has no table samples", SensorsAsync());
    }

    [Fact]
    public async Task A_dropped_table_blames_no_row_and_is_made_again()
    {
        await using (IMonitoringWriter writer = await OpenAsync())
        {
            await WriteAsync(writer, 0, 4);
            await DropAsync("samples");
            Exception? error = await Record.ExceptionAsync(() => WriteAsync(writer, 4, 8));
            Assert.True(Name == "influxdb" ? error is null : error is DatabaseException { Fault: DatabaseFault.Setup });
        }

        await using IMonitoringWriter again = await OpenAsync();
        await WriteAsync(again, 0, 4);
        await WriteAsync(again, 4, 8);

        Assert.Equal(Rows(0, 8), await SamplesAsync());
    }

    /// <summary>Halves and doubles its deliveries like the gateway, so that later ones reach past the refused one.</summary>
    /// <param name="reopens">Whether each delivery has a new connection, as after a crash.</param>
    protected async Task AssertOnlyRefusedRowsAreLostAsync(bool reopens)
    {
        const int Count = 24;
        IMonitoringWriter writer = await OpenAsync();
        await Scratch.RefuseSamplesAsync(5);
        List<long> refused = [];

        for (long first = 0, size = 12; first < Count;)
        {
            long end = Math.Min(Count, first + size);
            Exception? error = await Record.ExceptionAsync(() => WriteAsync(writer, first, end));
            Assert.True(error is null or DatabaseException { Fault: DatabaseFault.Refused }, error?.Message);
            refused.AddRange(error is not null && end - first == 1 ? [first] : []);
            (first, size) = error is null ? (end, 2 * size) : end - first == 1 ? (end, 1) : (first, (end - first) / 2);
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
        await using IMonitoringWriter writer = await DatabaseRegistry.ResolveMonitoring(Scratch.UrlVia(proxy.Port))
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
