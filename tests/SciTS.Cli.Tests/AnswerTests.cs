using SciTS.Configuration.Text;

namespace SciTS.Cli.Tests;

/// <summary>raw, trend, at and marks on the command line. The routes' tests ask the same questions of every database.</summary>
public sealed class AnswerTests : CliTest
{
    private const int FastSamples = 150_000;

    /// <summary>An hour before the clocks go forward in Berlin.</summary>
    private static readonly long T0 = Parse.Time("2024-03-31T00:00:00Z");

    private string url = "";

    [Fact]
    public async Task A_held_value_counts_for_as_long_as_it_is_held()
    {
        await FillAsync("duckdb");

        Finished all = await ShellAsync("""
            scits query trend --sensors valve,setpoint --from 2024-03-31 --to '2024-03-31 02:00' --interval 1h --wide
            scits query raw --sensors setpoint,mode --from '2024-03-31 01:30' --standing --timezone Europe/Berlin
            scits query at --sensors 'setpoint,mode,late' --time 2024-03-31T00:30Z
            scits query Q3 --sensors valve,setpoint --from 2024-03-31 --function max
            """);

        Assert.Equal(
            """
            time,valve,setpoint
            2024-03-31T00:00:00Z,0.01,4.2
            2024-03-31T01:00:00Z,0.01,4.2
            time,sensor,value
            2024-03-30T01:00:00.000000+01:00,setpoint,4.2
            2024-03-31T01:00:00.500000+01:00,mode,"'=ramp, up"
            2024-03-31T03:30:00.000000+02:00,mode,idle
            sensor,value,since,unit
            setpoint,4.2,2024-03-30T00:00:00.000000Z,K
            mode,"'=ramp, up",2024-03-31T00:00:00.500000Z,
            late,,,
            value
            1

            """,
            all.Expect(0).Output);
        Assert.Equal(
            """
            note: Unknown, because no value had come yet: late.
            note: Q3 sees only samples, and leaves out a value held by setpoint. scits query trend takes such values in.

            """,
            all.Errors);
    }

    [Fact]
    public async Task Pandas_reads_every_format_as_it_is()
    {
        await FillAsync("duckdb", FastSamples);
        Folder.Write("check.py", $$"""
            import json
            import pandas as pd

            csv = pd.read_csv("raw.csv", parse_dates=["time"], float_precision="round_trip")
            start = pd.Timestamp("2024-03-31", tz="UTC")
            assert csv.time.tolist() == list(pd.date_range(start, periods={{FastSamples}}, freq="10ms"))
            assert csv.value.tolist() == [n / 7 for n in range({{FastSamples}})]

            parquet = pd.read_parquet("raw.parquet")
            assert str(parquet.time.dt.tz) == "Europe/Berlin"
            assert (parquet.time == csv.time).all() and parquet.value.equals(csv.value) and set(parquet.sensor) == {"fast"}

            wide = pd.read_parquet("wide.parquet")
            assert list(wide) == ["time", "fast", "mode", "mode_text", "valve"], list(wide)
            assert wide.time.is_monotonic_increasing and wide.time.is_unique
            assert wide.fast.dropna().tolist() == csv.value.tolist()
            assert wide.mode_text.dropna().tolist() == ["=ramp, up", "idle"]
            assert wide.valve.dropna().tolist() == [1, 0, 1, 0, 0]

            trend = json.load(open("trend.json"))
            assert [(row["time"], row["last"], row["known"]) for row in trend["rows"]] == [
                ("2024-03-30T00:00:00+01:00", None, 0), ("2024-03-31T00:00:00+01:00", "idle", trend["rows"][1]["known"])]
            assert abs(trend["rows"][1]["known"] * 23 * 3600 - (3 * 3600 - 0.5)) < 0.001

            assert list(pd.read_parquet("none.parquet")) == ["time", "sensor", "value", "value_text", "unknown"]
            """);

        Finished all = await ShellAsync($"""
            scits query raw --sensors fast >raw.csv
            scits query raw --sensors fast --timezone Europe/Berlin --format parquet | cat >raw.parquet
            scits query raw --sensors fast,mode,valve --wide --out wide.parquet
            scits query raw --sensors late --to 2000-01-01 --out none.parquet
            scits query trend --sensors mode --from 2024-03-30 --to 2024-04-01 --interval 1d --function all \
                --timezone Europe/Berlin --out trend.json
            '{Python.Program}' check.py
            """);

        all.Expect(0);
    }

    [Fact]
    public async Task A_mark_is_begun_ended_used_and_removed()
    {
        await FillAsync("postgres");

        Finished all = await ShellAsync("""
            scits mark 'run 42' --from '2024-03-31 03:00' --timezone Europe/Berlin --text "it's \"good\""
            scits mark 'run 42' --to '2024-03-31 01:00:37'
            scits mark
            scits query raw --sensors valve --mark 'run 42'
            scits query at --sensors valve --mark 'run 43' || echo "exit $?"
            scits mark 'run 42' --remove
            scits query marks
            """);

        Assert.Equal(
            """"
            Marked run 42 at 2024-03-31T03:00:00+02:00.
            Marked run 42 from 2024-03-31T01:00:00Z to 2024-03-31T01:00:37Z. It was at 2024-03-31T01:00:00Z.
            name,from,to,text
            run 42,2024-03-31T01:00:00.000000Z,2024-03-31T01:00:37.000000Z,"it's ""good"""
            time,sensor,value
            2024-03-31T01:00:00.000000Z,valve,1
            2024-03-31T01:00:36.000000Z,valve,0
            exit 2
            Removed the mark run 42.
            name,from,to,text

            """",
            all.Expect(0).Output);
        Assert.Equal("error: No mark is called 'run 43'. Did you mean run 42?\n", all.Errors);
    }

    [Fact]
    public async Task Marks_of_format_1_are_read_and_those_of_another_are_named()
    {
        await FillAsync("duckdb");
        await using (IRecordStore records = await TestDatabases.ResolveMonitoring(url).OpenRecordsAsync(default))
        {
            await records.PutAsync("mark", "old", """{"format":1,"from":1000000,"to":null,"text":"a"}""", default);
            await records.PutAsync("mark", "new", """{"format":2,"from":1000000}""", default);
        }

        Finished marks = (await ShellAsync("scits query marks")).Expect(0);

        Assert.Equal("name,from,to,text\nold,1970-01-01T00:00:01.000000Z,,a\n", marks.Output);
        Assert.Contains("The mark 'new' is damaged, or was stored by a later version", marks.Errors);
    }

    [Theory]
    [InlineData("--format csv", "\"The output is incomplete.\n")]
    [InlineData("--format json", "\"value\":0}\n")]
    [InlineData("--out answer.csv", "")]
    public async Task An_answer_that_breaks_off_does_not_look_whole(string options, string ending)
    {
        ScratchDatabase scratch = await FillAsync("postgres");
        using var proxy = new FaultyProxy(scratch.Port);
        proxy.SwallowRepliesTo("sensor_id IN (2)");
        Folder.Write("answer.csv", "yesterday's");

        Task<Finished> running =
            ScitsAsync(["query", "Q1", "--sensors", "valve,setpoint", "--db", scratch.UrlVia(proxy.Port), .. options.Split(' ')]);
        await Eventually.TrueAsync(() => proxy.HasSwallowed);
        proxy.Cut();

        Assert.EndsWith(ending, (await running).Expect(1).Output);
        Assert.Equal("yesterday's", File.ReadAllText(Assert.Single(Directory.GetFiles(Folder.Path))));
    }

    [Fact]
    public async Task An_interrupted_answer_says_so_and_leaves_no_file()
    {
        await FillAsync("duckdb");
        string[] endless = ["query", "trend", "--db", url, "--sensors", "*", "--from", "-100d", "--interval", "1s"];

        using var printing = ChildProcess.Scits(Folder.Path, endless);
        await printing.SaysAsync("time,sensor,value");
        printing.Signal(ChildProcess.SigInt);
        Finished printed = (await printing.FinishAsync()).Expect(130);
        Assert.EndsWith(",\n\"The output is incomplete.\n", printed.Output);
        Assert.Contains("incomplete", printed.Errors);

        using var saving = ChildProcess.Scits(Folder.Path, [.. endless, "--out", "answer.csv"]);
        await Eventually.TrueAsync(() => Directory.GetFiles(Folder.Path).Any(file => new FileInfo(file).Length > 0));
        saving.Signal(ChildProcess.SigTerm);
        (await saving.FinishAsync()).Expect(130);
        Assert.Empty(Directory.GetFiles(Folder.Path));
    }

    private static long At(double seconds) => T0 + (long)(seconds * Micros.Second);

    /// <summary>The valve is open for 36 s of every hour, and its last sample is the last that the source was heard.</summary>
    private async Task<ScratchDatabase> FillAsync(string database, int fastSamples = 0)
    {
        ScratchDatabase scratch = await NewDatabaseAsync(database);
        url = scratch.Url;
        using var batch = new SampleBatch(16);
        batch.Add(At(-86_400), 2, 4.2);
        foreach ((int second, int value) in new[] { (0, 1), (36, 0), (3_600, 1), (3_636, 0), (10_800, 0) })
        {
            batch.Add(At(second), 1, value);
        }

        batch.Add(At(7_200), 4, 1);
        for (int n = 0; n < fastSamples; n++)
        {
            batch.Add(T0 + (n * 10 * Micros.Millisecond), 5, n / 7.0);
        }

        SensorEvent[] texts = [new(At(0.5), 3, EventKinds.Text, 0, "=ramp, up"), new(At(5_400), 3, EventKinds.Text, 0, "idle")];
        await using IMonitoringWriter writer = await TestDatabases.ResolveMonitoring(url).OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync(
            [
                new(1, "valve", "plant"), new(2, "setpoint", "plant", Unit: "K"), new(3, "mode", "plant"),
                new(4, "late", "plant"), new(5, "fast", "plant"),
            ],
            default);
        await writer.WriteAsync(new DeliveryKey("samples", 0, batch.Count), batch, default);
        await writer.WriteAsync(new DeliveryKey("events", 0, texts.Length), texts, default);
        return scratch;
    }

    /// <summary>In the script, <c>scits</c> is given the database.</summary>
    private async Task<Finished> ShellAsync(string script)
    {
        using var shell = new ChildProcess(
            "bash",
            ["-eo", "pipefail", "-c", $$"""scits() { dotnet "$TOOL" "$@" --db "$URL"; }; {{script}}"""],
            Folder.Path,
            ("TOOL", Path.Combine(AppContext.BaseDirectory, "scits.dll")),
            ("URL", url));
        return await shell.FinishAsync();
    }
}
