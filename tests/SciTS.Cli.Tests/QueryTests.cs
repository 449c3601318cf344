namespace SciTS.Cli.Tests;

public sealed class QueryTests : CliTest
{
    private const long T0 = 1_640_995_200 * Micros.Second;
    private const string Odd = "odd, \"*\" 温度";

    /// <summary>The ids sort differently as numbers, as text, and by name.</summary>
    private static readonly SensorInfo[] Catalog =
    [
        new(100, "cryo.a", "plant", "ns=2;s=A", "K"),
        new(9, "cryo.b", "plant"),
        new(SensorInfo.MaxId, Odd, "daq"),
        new(20, "scits.gw.source.plant.up", "plant"),
        new(21, "scits.gw.source.daq.up", "daq"),
    ];

    private string url = "";

    [Theory]
    [MemberData(nameof(EachMonitoringDatabase))]
    [InlineData("clickhouse-cluster")]
    public async Task Every_question_has_the_answer_worked_out_by_hand(string name)
    {
        await FillAsync(name);

        await AssertAnswerAsync(["Q1", "--sensors", Odd, "--sensors", "cryo.?", "--to", "2022-01-01T01:00Z"], """"
            time,sensor,value
            2022-01-01T00:00:00.000001Z,"odd, ""*"" 温度",0.30000000000000004
            2022-01-01T00:00:00Z,cryo.a,1
            2022-01-01T00:30:00Z,cryo.a,3
            2022-01-01T00:10:00Z,cryo.b,5
            """");
        await AssertAnswerAsync(["Q2", "--sensors", "cryo.a", "--min", "0"], "time,min,max\n2022-01-01T02:00:00Z,-4,-4");
        await AssertAnswerAsync(["Q3", "--sensors", "cryo.*", "--to", "2022-01-01 01:00"], "value\n2");
        await AssertAnswerAsync(["q4", "--sensors", "cryo.b, cryo.a", "--interval", "2h", "--function", "sum"], """
            time,sensor,value
            2022-01-01T00:00:00Z,cryo.b,12.5
            2022-01-01T00:00:00Z,cryo.a,14
            2022-01-01T02:00:00Z,cryo.a,-4
            """);
        await AssertAnswerAsync(
            ["Q5", "--sensors", "cryo.b,cryo.a"], "time,value\n2022-01-01T00:00:00Z,-3\n2022-01-01T01:00:00Z,2.5");
        await AssertAnswerAsync(["events", "--sensors", "cryo.a"], """
            time,sensor,kind,status,text
            2022-01-01T00:01:00Z,cryo.a,bad,0x808C0000,"a,
            b"
            2022-01-01T00:03:00Z,scits.gw.source.plant.up,gap,0x00000000,2022-01-01T00:04:00Z
            """);
        await AssertAnswerAsync(["sensors", "--sensors", "c*"], """
            sensor_id,name,source,node,unit
            100,cryo.a,plant,ns=2;s=A,K
            9,cryo.b,plant,,
            """);
    }

    [Theory]
    [MemberData(nameof(EachMonitoringDatabase))]
    public async Task Many_sensors_come_in_the_order_of_their_ids(string name)
    {
        await FillManyAsync(name, sensors: 120, times: 1);

        await AssertAnswerAsync(
            ["Q1", "--sensors", "*"],
            "time,sensor,value\n" + string.Join('\n', Enumerable.Range(0, 120).Select(id => $"2022-01-01T00:00:00Z,n{id},{id}")));
    }

    [Fact]
    public async Task Times_may_be_relative_and_events_need_no_sensors()
    {
        await FillAsync("duckdb");

        await AssertAnswerAsync(["Q3", "--sensors", "*", "--function", "count", "--from", "-36500d", "--to", "now"], "value\n7");
        await AssertAnswerAsync(["Q1", "--sensors", "*", "--from", "-1h"], "time,sensor,value");
        await AssertAnswerAsync(
            ["Q2", "--sensors", "cryo.a", "--min", "-5", "--max", "3"], "time,min,max\n2022-01-01T01:00:00Z,10,10");
        await AssertAnswerAsync(["Q3", "--sensors", Odd], "value\n");
        await AssertAnswerAsync(["events", "--from", "2022-01-01T00:05Z"], """
            time,sensor,kind,status,text
            2022-01-01T00:05:00Z,scits.gw.source.daq.up,gap,0x00000000,2022-01-01T00:06:00Z
            2022-01-01T00:07:00Z,77,text,0x00000000,'=unlisted
            """);
    }

    [Theory]
    [InlineData("Q1 --sensors cryo.c,cryo.b", "No sensor is called 'cryo.c'. Did you mean cryo.a?")]
    [InlineData("Q1 --sensors magnet.*", "No sensor matches 'magnet.*'. scits query sensors lists")]
    [InlineData("Q2 --sensors cryo.* --max 1", "Q2 takes one sensor, but --sensors names 2")]
    [InlineData("Q5 --sensors cryo.a", "Q5 takes two sensors")]
    [InlineData("Q2 --function avg", "--function does not apply to Q2", "needs --sensors", "needs a limit")]
    [InlineData("Q1 --sensors cryo.a --interval 1h --min 2 --max 1", "--interval does not", "--min does not", "--min is above")]
    [InlineData("events --from now --to -1h", "must be before --to")]
    [InlineData("events --from 1h", "--from 1h: Write a time")]
    [InlineData("Q6", "The question must be")]
    public async Task A_mistake_is_named_and_nothing_is_printed(string arguments, params string[] messages)
    {
        await FillAsync("duckdb");

        Finished query = (await QueryAsync(arguments.Split(' '))).Expect(2);

        Assert.All(messages, message => Assert.Contains(message, query.Errors));
        Assert.Empty(query.Output);
    }

    [Theory]
    [MemberData(nameof(EachMonitoringDatabase))]
    public async Task A_database_without_the_tables_says_so(string name)
    {
        url = (await NewDatabaseAsync(name)).Url;

        Assert.Contains("has no table samples", (await QueryAsync("Q1", "--sensors", "a")).Expect(1).Errors);
    }

    [Fact]
    public async Task A_DuckDB_file_is_shared_by_queries_but_not_with_another_writer()
    {
        await FillManyAsync("duckdb", sensors: 10, times: 5_000);
        await using (await TestDatabases.ResolveMonitoring(url).OpenMonitoringWriterAsync(default))
        {
            Assert.Contains("such as a running gateway", (await QueryAsync("sensors")).Expect(1).Errors);
        }

        // The first query is still writing while the second one runs.
        Finished both = await ShellAsync("scits Q1 --sensors '*' | { read -r _; scits Q3 --sensors n3 --function max; wc -l; }");

        Assert.Equal("value\n3\n50000\n", both.Expect(0).Output);
    }

    [Fact]
    public async Task A_closed_pipe_ends_the_query_quietly_even_if_the_server_hangs()
    {
        ScratchDatabase scratch = await FillManyAsync("postgres", sensors: 10, times: 5_000);
        using var proxy = new FaultyProxy(scratch.Port);
        url = scratch.UrlVia(proxy.Port);
        proxy.SwallowRepliesTo("sensor_id IN (9)");

        Finished head = (await ShellAsync("scits Q1 --sensors '*' --timeout 1h | head -c 7")).Expect(0);

        Assert.Equal(("time,se\n", ""), (head.Output, head.Errors));
    }

    [Fact]
    public async Task A_slow_reader_is_not_taken_for_a_silent_server()
    {
        await FillManyAsync("postgres", sensors: 1, times: 50_000);

        Finished slow = await ShellAsync("scits Q1 --sensors n0 --timeout 4s | { read -r _; sleep 5; wc -l; }");

        Assert.Equal("50000\n", slow.Expect(0).Output);
    }

    [Theory]
    [InlineData(true, "broke")]
    [InlineData(false, "sent nothing for 4s")]
    public async Task A_server_that_dies_or_hangs_midway_fails_the_query(bool dies, string message)
    {
        ScratchDatabase scratch = await FillManyAsync("postgres", sensors: 2, times: 1);
        using var proxy = new FaultyProxy(scratch.Port);
        proxy.SwallowRepliesTo("sensor_id IN (1)");
        url = scratch.UrlVia(proxy.Port);

        Task<Finished> running = QueryAsync("Q1", "--sensors", "*", "--timeout", dies ? "1h" : "4s");
        if (dies)
        {
            await Eventually.TrueAsync(() => proxy.HasSwallowed);
            proxy.Cut();
        }

        Finished query = (await running).Expect(1);
        Assert.Matches($"{message}.* The output is incomplete.", query.Errors);
        Assert.Equal("time,sensor,value\n2022-01-01T00:00:00Z,n0,0\n", query.Output);
    }

    private static long At(int minutes) => T0 + (minutes * Micros.Minute);

    private Task<ScratchDatabase> FillAsync(string name) => FillAsync(
        name,
        Catalog,
        [
            (At(0), 100, 1), (At(30), 100, 3), (At(60), 100, 10), (At(120), 100, -4),
            (At(10), 9, 5), (At(70), 9, 7.5),
            (T0 + 1, SensorInfo.MaxId, 0.1 + 0.2),
        ],
        [
            new(At(1), 100, EventKinds.Bad, 0x808C_0000, "a,\nb"),
            new(At(2), 9, EventKinds.Text, 0, "another sensor's"),
            new(At(3), 20, EventKinds.Gap, 0, "2022-01-01T00:04:00Z"),
            new(At(4), 20, EventKinds.Conflict, 0, "not a gap"),
            new(At(5), 21, EventKinds.Gap, 0, "2022-01-01T00:06:00Z"),
            new(At(7), 77, EventKinds.Text, 0, "=unlisted"),
        ]);

    /// <summary>Sensor n7 has the id 7 and always the value 7.</summary>
    private Task<ScratchDatabase> FillManyAsync(string name, int sensors, int times) => FillAsync(
        name,
        [.. Enumerable.Range(0, sensors).Select(id => new SensorInfo(id, $"n{id}", "plant"))],
        Enumerable.Range(0, sensors * times)
            .Select(row => (T0 + (row / sensors), (long)(row % sensors), (double)(row % sensors))),
        []);

    private async Task<ScratchDatabase> FillAsync(
        string name, SensorInfo[] sensors, IEnumerable<(long Time, long Sensor, double Value)> samples, SensorEvent[] events)
    {
        ScratchDatabase scratch = await NewDatabaseAsync(name);
        url = scratch.Url;
        using var batch = new SampleBatch(16);
        samples.ToList().ForEach(row => batch.Add(row.Time, row.Sensor, row.Value));
        await using IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(url).OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync(sensors, default);
        await writer.WriteAsync(new DeliveryKey("samples", 0, batch.Count), batch, default);
        await writer.WriteAsync(new DeliveryKey("events", 0, events.Length), events, default);
        return scratch;
    }

    private Task<Finished> QueryAsync(params string[] arguments) => ScitsAsync(["query", .. arguments, "--db", url]);

    private async Task AssertAnswerAsync(string[] arguments, string csv) =>
        Assert.Equal(csv + "\n", (await QueryAsync(arguments)).Expect(0).Output);

    /// <summary>In the script, <c>scits</c> stands for <c>scits query --db URL</c>.</summary>
    private async Task<Finished> ShellAsync(string script)
    {
        using var shell = new ChildProcess(
            "bash",
            ["-o", "pipefail", "-c", $$"""scits() { dotnet "$TOOL" query --db "$URL" "$@"; }; {{script}}"""],
            Folder.Path,
            ("TOOL", Path.Combine(AppContext.BaseDirectory, "scits.dll")),
            ("URL", url));
        return await shell.FinishAsync();
    }
}
