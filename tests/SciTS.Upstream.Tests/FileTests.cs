using System.Text;

namespace SciTS.Upstream.Tests;

/// <summary>The original's CSV files. The headers are spelled out here as its scripts and notebooks know them.</summary>
public sealed class FileTests : VerbTest
{
    private const string Start = "Date,SucceededDataPoints,FailedDataPoints,Operation,";
    private const string V2Start =
        Start + "Latency,ClientLatency,Mode,WLPercentage,TargetDatabase,Client,ClientsNumber,SensorsNumber,StartDate,";

    private const string Machine =
        "CpuTotal,CpuSystem,CpuUser,CpuIOWait,CpuContextSwitches,CpuSysCalls,MemActive,MemAvailable,MemBuffers,MemCached,"
        + "MemFree,MemInActive,MemTotal,MemShared,MemUsed,SwapFree,SwapSin,SwapSout,SwapTotal,SwapUsed,"
        + "DiskReadBytes,DiskReadCount,DiskWriteBytes,DiskWriteCount,";

    private const string FileSystem = "FsDeviceName,FsFree,FsFs_Type,FsKey,FsMnt_Point,FsPercent,FsSize,FsUsage,";

    private const string NetworkAndProcess =
        "NetworkCumulativeConnections,NetworkCumulativeReceives,NetworkCumulativeTransmissions,NetworkConnections,"
        + "NetworkTransmissions,NetworkReceives,NetworkIsUp,NetworkSpeed,"
        + "ProcessCpuPercent,ProcessCpuTimes,ProcessIOCounters,ProcessMemoryInfo,"
        + "ProcessMemoryPercent,ProcessThreadsNumber,ProcessStatus";

    [Fact]
    public async Task V1_appends_a_row_per_batch_with_nanoseconds_and_counts_from_0()
    {
        long before = Micros.Now;
        string config = UpstreamConfig.With("DaySpan=2", "BatchSizeOptions=100", "ClientNumberOptions=2");
        await RunAsync("write", config);
        await RunAsync("write", config);

        AssertHeader("Metrics", Start + "TargetDatabase,Latency,ClientsNumber,BatchSize,Loop,SensorsNumber,Client,Iteration");
        Assert.Equal(
            Enumerable.Repeat("100 0 BatchIngestion DummyDB 2 100 2 300", 16),
            Cells(
                "Metrics",
                "SucceededDataPoints FailedDataPoints Operation TargetDatabase ClientsNumber BatchSize Loop SensorsNumber"));
        Assert.Equal(["0 0", "0 0", "0 1", "0 1", "1 0", "1 0", "1 1", "1 1"], Cells("Metrics", "Client Iteration")[..8].Order());
        Assert.All(
            Rows("Metrics"),
            row => Assert.InRange(Number(row["Date"]) / 1e3, before - Micros.Minute, Micros.Now + Micros.Minute));
    }

    [Fact]
    public async Task V1_reads_with_one_client_and_warns_of_a_file_with_other_columns()
    {
        await RunAsync("read", UpstreamConfig.With());
        AssertHeader("Metrics", Start + "TargetDatabase,Latency,Duration,Loop,StartDate,Aggregation");
        Assert.Equal(Enumerable.Repeat("RangeQueryRawData 600 2 2", 2), Cells("Metrics", "Operation Duration Loop Aggregation"));
        Assert.All(Cells("Metrics", "StartDate"), start => Assert.Matches(@"^01/0[123]/2022 \d\d:00:00$", start));

        Folder.Write("Metrics", "someone's,last line");
        await RunAsync("read", UpstreamConfig.With());
        Assert.Contains(Warnings, warning => warning.Contains("has other columns"));
        Assert.Equal([2, 10, 10], File.ReadLines(Folder.PathOf("Metrics")).Select(line => line.Split(',').Length));
    }

    [Fact]
    public async Task V2_sweeps_retries_clients_dimensions_and_batches_and_counts_from_1()
    {
        await RunAsync("consecutive irregular", UpstreamConfig.V2With("ClientNumberOptions=2"));

        AssertHeader("MetricsWrite.csv", V2Start + "BatchSize,Iteration,Dimensions");
        AssertHeader("MetricsRead.csv", V2Start + "Duration,Iteration,Aggregation,Dimensions");
        Assert.Equal(
            ["1 1 100", "1 1 1005", "1 3 100", "1 3 1005", "2 1 100", "2 1 1005", "2 3 100", "2 3 1005"],
            Cells("MetricsWrite.csv", "Iteration Dimensions BatchSize").Distinct());
        Assert.Equal(
            ["dedicated_irregular 0 1 2", "dedicated_irregular 0 2 2"],
            Cells("MetricsWrite.csv", "Mode WLPercentage Client ClientsNumber").Distinct().Order());
        Assert.Equal(
            Enumerable.Repeat("dedicated_irregular -1 2 60 1", 2 * 2 * 6 * 2),
            Cells("MetricsRead.csv", "Mode WLPercentage Client Duration Aggregation"));
        Assert.Equal(
        [
            "RangeQueryRawData",
            "RangeQueryRawAllDimsData",
            "RangeQueryAggData",
            "OutOfRangeQuery",
            "DifferenceAggQuery",
            "STDDevQuery",
        ],
            Cells("MetricsRead.csv", "Operation").Distinct());
        Assert.All(
            Rows("MetricsWrite.csv"),
            row => Assert.InRange(Number(row["Date"]) * 1e3, Micros.Now - Micros.Hour, Micros.Now + Micros.Minute));
    }

    [Theory]
    [InlineData("RegularTsScaleMilliseconds=1000", "MetricsWrite.csv", 1000)]
    [InlineData("DaySpan=1", "Metrics", 1)]
    public async Task Latency_is_in_microseconds_in_v2_and_in_milliseconds_in_v1(string key, string file, int perMillisecond)
    {
        double longest = (await RunAsync("write", UpstreamConfig.With(key))).Steps.Max(step => step.LatencyMs!.Max);
        Assert.Equal(longest * perMillisecond, Cells(file, "Latency").Max(Number), 1e-6);
    }

    [Theory]
    [InlineData("populate", "populate_Day+0_regular", "01/01/2022 00:00:00", 1440)]
    [InlineData("populate+3", "populate_Day+3_regular", "01/04/2022 00:00:00", 1440)]
    [InlineData("populateShort+0.5", "populateShort_Hours+0.5_regular", "01/01/2022 00:00:00", 30)]
    public async Task V2_populates_minute_by_minute_with_the_last_client_count(
        string verb, string mode, string start, int minutes)
    {
        await RunAsync(verb, UpstreamConfig.V2With("DataDimensionsNrOptions=3"));
        Assert.Equal(
            Enumerable.Repeat($"{mode} 30 30 2", minutes),
            Cells("MetricsWrite.csv", "Mode SucceededDataPoints BatchSize ClientsNumber"));
        Assert.Equal(start, Cells("MetricsWrite.csv", "StartDate").Min());
    }

    [Theory]
    [InlineData(
        "mixed-LimitedQueries", "All", "RangeQueryRawAllDimsLimitedData 33 33", "RangeQueryRawAllDimsLimitedData 300 200")]
    [InlineData("mixed-50%LimitedQueries", "All", "RangeQueryRawAllDimsLimitedData 50 50")]
    [InlineData(
        "mixed-AggQueries", "RangeQueryRawData", "RangeQueryAggData -1 10", "DifferenceAggQuery -1 1", "STDDevQuery -1 1")]
    public async Task Mixed_verbs_ask_after_each_step(string verb, string queryType, params string[] asked)
    {
        string url = $"duckdb:{Folder.PathOf("mixed.duckdb")}";
        string[] keys =
        [
            "TestRetries=1",
            "ClientNumberOptions=1",
            "BatchSizeOptions=100",
            "DataDimensionsNrOptions=2",
            "SensorsFilter=All",
            "QueryType=" + queryType,
        ];
        AssertVerified(await RunAsync(verb, UpstreamConfig.V2With(keys), url));
        Assert.Equal(
            asked.Select(each => $"{verb}_regular DuckDB {each}"),
            Cells("MetricsRead.csv", "Mode TargetDatabase Operation WLPercentage SucceededDataPoints"));
    }

    [Theory]
    [InlineData(
        "SCITS_GLANCES_URL", "GlancesStorageFileSystem=/", "Dimensions,Percentage,SensorsNumber,Mode," + Machine + FileSystem)]
    [InlineData("SCITS_GLANCES3_URL", "DaySpan=1", "SensorsNumber," + Machine)]
    public async Task A_real_Glances_fills_the_originals_columns(string variable, string key, string middle)
    {
        string url = Environment.GetEnvironmentVariable(variable)
            ?? throw new InvalidOperationException($"{variable} is not set. Run tests/run.");
        string config = UpstreamConfig.With(
            key, "GlancesUrl=" + url, "GlancesOutput=" + Folder.PathOf("Glances.csv"),
                "GlancesNIC=lo", "GlancesDisk=nodisk", $"GlancesDatabasePid={Environment.ProcessId}");

        // A busy Glances may miss its time limit, and lists a new process only after its next look.
        await Eventually.TrueAsync(
            async () => await RunAsync("write", config) is not null && Rows("Glances.csv").Any(row => row["ProcessStatus"] != ""),
            () => string.Join('\n', Warnings));

        AssertHeader("Glances.csv", "Timestamp,Database,Operation,ClientsNumber,BatchSize," + middle + NetworkAndProcess);
        Dictionary<string, string> row = Rows("Glances.csv").Last(row => row["ProcessStatus"] != "");
        Assert.Equal(("DummyDB", "BatchIngestion", ""), (row["Database"], row["Operation"], row["DiskReadBytes"]));
        Assert.InRange(Number(row["MemUsed"]), 1e7, Number(row["MemTotal"]));
        Assert.True(Number(row["NetworkCumulativeReceives"]) > 0 && Number(row["ProcessMemoryInfo"].Split('|')[0]) > 1e7);
        Assert.Contains("Glances does not know nodisk, so its columns are empty. Correct GlancesDisk.", Warnings);
    }

    [Fact]
    public async Task A_missing_Glances_costs_one_warning_without_its_password()
    {
        await RunAsync("write", UpstreamConfig.With(
            $"GlancesUrl=http://me:secret@127.0.0.1:{FreePort.Next()}", "GlancesOutput=" + Folder.PathOf("Glances.csv")));
        Assert.StartsWith("Glances at http://127.0.0.1:", Assert.Single(Warnings));
        Assert.Empty(Rows("Glances.csv"));
    }

    private void AssertHeader(string file, string header) =>
        Assert.StartsWith(
            $"\uFEFF{header}\n", Encoding.UTF8.GetString(File.ReadAllBytes(Folder.PathOf(file))), StringComparison.Ordinal);
}
