namespace SciTS.Databases.Tests;

/// <summary>What every database must do with the gateway's rows and its catalog of sensors.</summary>
public sealed class MonitoringRowsContract : MonitoringTest
{
    private static readonly string[] AwkwardTexts =
    [
        "", " ", "'); DROP TABLE events; --", "\"", "\\", "ends in \\\\", "\\\"", "\\n", "a,b=c d", "two\nlines\r\n",
        "\n# x=1 1\n", "\ttab", "$1 $$ @p :q {x:Int8} ? %s", "NULL", "\\N", "{a,\"b\"}", "Ünï 温度 🙂", "\u2028\u001b\uFEFF",
        string.Concat(Enumerable.Repeat("é\"\\\n", 20_000)),
    ];

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_repeated_delivery_is_stored_once_also_on_a_new_connection(string name)
    {
        await UseAsync(name);
        for (int connection = 0; connection < 2; connection++)
        {
            await using IMonitoringWriter writer = await OpenAsync();
            foreach (long first in (long[])[0, 0, 10, 10])
            {
                await WriteAsync(writer, first, first + 10);
                await WriteEventsAsync(writer, first, Events(first, first + 10));
            }
        }

        Assert.Equal(Rows(0, 20), await SamplesAsync());
        Assert.Equal(Events(0, 20), await EventsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_key_may_have_holes_or_no_rows_and_is_its_streams_own(string name)
    {
        await UseAsync(name);
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteAsync(writer, new DeliveryKey("a", 5, 100), Rows(0, 4));
        await WriteAsync(writer, new DeliveryKey("a", 5, 100), Rows(0, 4));
        await WriteAsync(writer, new DeliveryKey("a", 100, 110), []);
        await writer.WriteAsync(new DeliveryKey("e", 0, 1), [], default);
        await WriteAsync(writer, new DeliveryKey("b", 5, 100), Rows(4, 8));
        await WriteAsync(writer, new DeliveryKey("a", 1L << 40, (1L << 40) + 4), Rows(8, 12));

        Assert.Equal(Rows(0, 12), await SamplesAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Gateways_that_start_at_once_share_the_tables(string name)
    {
        await UseAsync(name);
        SensorInfo[] sensors = [.. Ids(0, 4).Select(id => new SensorInfo(id, $"n{id}", "plant"))];

        await Task.WhenAll(Ids(0, 4).Select(gateway => Task.Run(async () =>
        {
            await using IMonitoringWriter writer = await OpenAsync();
            Assert.Empty(await writer.RegisterAsync(gateway % 2 == 0 ? sensors : [.. Enumerable.Reverse(sensors)], default));
            await WriteAsync(writer, new DeliveryKey($"g{gateway}", 0, 10), Rows(10 * gateway, 10 * (gateway + 1)));
        })));

        Assert.Equal(Rows(0, 40), await SamplesAsync());
        Assert.Equal(sensors, await SensorsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task The_largest_delivery_is_stored_once_when_its_retry_overtakes_it(string name)
    {
        await UseAsync(name);
        const int Count = 250_000;
        await using IMonitoringWriter first = await OpenAsync(), second = await OpenAsync();

        Task[] attempts = [WriteAsync(first, 0, Count), WriteAsync(second, 0, Count)];
        await Task.WhenAll(attempts).ConfigureAwait(
            ConfigureAwaitOptions.SuppressThrowing | ConfigureAwaitOptions.ContinueOnCapturedContext);

        Assert.Contains(attempts, attempt => attempt.IsCompletedSuccessfully);
        Assert.DoesNotContain(
            attempts, attempt => attempt.Exception?.InnerException is DatabaseException { Fault: DatabaseFault.Refused });
        Assert.True(Rows(0, Count).SequenceEqual(await SamplesAsync()));
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task The_extremes_of_every_column_come_back(string name)
    {
        await UseAsync(name);
        AnswerRow[] samples =
            [new(0, 0, double.Epsilon), new(T0 + 1, 1, 0.1 + 0.2), new(Micros.MaxTime, SensorInfo.MaxId, double.MinValue)];
        SensorEvent[] events =
            [new(0, 0, EventKinds.Gap, 0, ""), new(Micros.MaxTime, SensorInfo.MaxId, EventKinds.Bad, uint.MaxValue, "")];
        SensorInfo[] sensors = [new(0, "zero", ""), new(SensorInfo.MaxId, "last", "")];
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteAsync(writer, new DeliveryKey("s", 0, 3), samples);
        await WriteEventsAsync(writer, 998, events);
        await writer.RegisterAsync(sensors, default);

        Assert.Equal(samples, await SamplesAsync(0, 1, SensorInfo.MaxId));
        Assert.Equal(events, await EventsAsync());
        Assert.Equal(sensors, await SensorsAsync());
        AnswerRow[] invalid = [new(-1, 1, 1), new(Micros.MaxTime + 1, 1, 1), new(T0, -1, 1), new(T0, 1, double.NaN)];
        foreach (AnswerRow beyond in invalid)
        {
            await AssertFailsAsync(
                DatabaseFault.Refused, "A row needs", WriteAsync(writer, new DeliveryKey("s", 3, 4), [beyond]));
        }
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Any_text_stays_text(string name)
    {
        await UseAsync(name);
        string[] sent = [.. AwkwardTexts, "a\0b", "\ud83d lone \ude42", new('x', 300_000)];
        string[] kept = [.. AwkwardTexts, "a\uFFFDb", "\uFFFD lone \uFFFD", new string('x', 262_143) + "…"];
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteEventsAsync(writer, 0, AsEvents(sent));
        await writer.RegisterAsync(AsSensors(sent), default);

        Assert.Equal(AsEvents(kept), await EventsAsync());
        Assert.Equal(AsSensors(kept), await SensorsAsync());
        Assert.Empty(await writer.RegisterAsync(AsSensors(sent), default));

        static SensorEvent[] AsEvents(string[] texts) =>
            [.. texts.Select((text, i) => new SensorEvent(T0 + i, i, EventKinds.Text, 0, text))];
        static SensorInfo[] AsSensors(string[] texts) =>
            [.. texts.Select((text, i) => new SensorInfo(i, text, text, text, text))];
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Events_of_one_sensor_at_one_time_are_all_kept(string name)
    {
        await UseAsync(name);
        SensorEvent[] events =
        [
            new(T0, 1, EventKinds.Bad, 0x8000_0000, ""),
            new(T0, 1, EventKinds.Bad, 0x8001_0000, ""),
            .. Ids(1000, 2100).Select(value => new SensorEvent(T0, 1, EventKinds.Conflict, 0, $"{value}")),
        ];
        await using IMonitoringWriter writer = await OpenAsync();

        await WriteEventsAsync(writer, 0, events[..3]);
        await WriteEventsAsync(writer, 3, events[3..]);

        Assert.Equal(events, (await EventsAsync(new TimeRange(T0, T0 + 1))).OrderBy(row => row.Text).ThenBy(row => row.Status));
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Events_are_chosen_by_time_and_sensor_and_the_callbacks_error_is_its_own(string name)
    {
        await UseAsync(name);
        SensorEvent[] events = Events(0, 12);
        await using IMonitoringWriter writer = await OpenAsync();
        await WriteEventsAsync(writer, 0, [.. Enumerable.Reverse(events)]);

        Assert.Equal([events[1], events[2], events[5]], await EventsAsync(new TimeRange(events[1].Time, events[6].Time), [2, 1]));
        Assert.Equal(events, await EventsAsync(sensors: [.. Ids(0, 500)]));
        Assert.Empty(await EventsAsync(sensors: []));
        await using IMonitoringReader reader = await Database.OpenMonitoringReaderAsync(default);
        await Assert.ThrowsAsync<EndOfStreamException>(
            () => reader.ReadEventsAsync(Always, null, _ => throw new EndOfStreamException(), default));
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_sensor_is_replaced_under_its_own_name_only(string name)
    {
        await UseAsync(name);
        SensorInfo first = new(1, "first", "plant", "ns=1;i=1", "K"), second = new(2, "second", "plant");
        await using IMonitoringWriter writer = await OpenAsync();
        await writer.RegisterAsync([first, second], default);

        IReadOnlyList<SensorInfo> namesakes = await writer.RegisterAsync(
            [first with { Unit = "mK" }, new(2, "other", "daq"), first with { Unit = "" }, new(3, "third", "daq")], default);

        Assert.Equal([second], namesakes);
        Assert.Equal([first with { Unit = "" }, second, new(3, "third", "daq")], await SensorsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task A_full_call_of_sensors_is_registered_and_found_again(string name)
    {
        await UseAsync(name);
        SensorInfo[] sensors = [.. Ids(0, 20_000).Select(n => new SensorInfo(SensorInfo.IdOf($"hv.{n}"), $"hv.{n}", "plant"))];
        await using IMonitoringWriter writer = await OpenAsync();

        await writer.RegisterAsync(sensors, default);
        IReadOnlyList<SensorInfo> namesakes =
            await writer.RegisterAsync([.. sensors[..^1], sensors[^1] with { Name = "other" }], default);

        Assert.Equal([sensors[^1]], namesakes);
        Assert.True(sensors.OrderBy(sensor => sensor.Id).SequenceEqual(await SensorsAsync()));
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Expiry_removes_only_old_rows_and_their_time_can_be_written_again(string name)
    {
        await UseAsync(name);
        const long Limit = T0 + (45 * Micros.Day);
        AnswerRow[] samples = [new(T0, 0, 1), new(T0, 1, 1), new(Limit, 0, 2), new(Limit + (60 * Micros.Day), 1, 3)];
        SensorEvent[] events = Array.ConvertAll(samples, row => new SensorEvent(row.Time, row.Sensor, EventKinds.Bad, 1, ""));
        await using IMonitoringWriter writer = await OpenAsync(), janitor = await OpenAsync();
        await writer.RegisterAsync([new(1, "kept", "plant")], default);
        await WriteAsync(writer, new DeliveryKey("s", 0, 4), samples);
        await WriteEventsAsync(writer, 0, events);
        await Scratch.AddForeignTableAsync();

        await janitor.ExpireAsync(new TimeRange(0, Limit), default);
        await WriteAsync(writer, new DeliveryKey("s", 4, 5), [new(T0 + 1, 0, 4)]);

        Assert.Equal([new(T0 + 1, 0, 4), .. samples[2..]], await SamplesAsync());
        Assert.Equal(events[2..], await EventsAsync());
        Assert.Single(await SensorsAsync());
        Assert.Equal(1, await Scratch.CountRowsAsync());
    }

    [Theory]
    [EachMonitoringDatabase]
    public async Task Writing_samples_allocates_nothing_for_each_row(string name)
    {
        await UseAsync(name);
        const int Count = 40_000;
        using SampleBatch batch = BatchOf(Rows(0, Count).Select(row => (row.Time, row.Sensor, 0.5)));
        await using IMonitoringWriter writer = await OpenAsync();
        await writer.WriteAsync(new DeliveryKey("s", 0, Count), batch, default);

        long bytes =
            await AllocationMeter.MeasureAsync(() => writer.WriteAsync(new DeliveryKey("s", Count, 2 * Count), batch, default));

        Assert.InRange(bytes, 1, 8 * Count);
    }
}
