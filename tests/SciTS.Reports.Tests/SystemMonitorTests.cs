using System.Collections.Concurrent;
using System.Net;
using SciTS.Benchmark.Running;
using SciTS.Benchmark.SystemMetrics;

namespace SciTS.Reports.Tests;

public sealed class SystemMonitorTests : IRunObserver, IDisposable
{
    private readonly TempFolder folder = new();
    private readonly GlancesStandIn standIn = new();
    private readonly ConcurrentQueue<string> warnings = new();

    private string Csv => folder.PathOf("system.csv");

    [Theory]
    [InlineData("http://option", "http://workload", "http://variable", "option")]
    [InlineData(null, "http://workload", "http://variable", "workload")]
    [InlineData(null, null, "http://variable", "variable")]
    public void The_option_comes_before_the_workload_and_that_before_the_environment(
        string? option, string? workload, string variable, string host) => Assert.Equal(
            new GlancesEndpoint(new Uri($"http://{host}"), Named: true),
            GlancesEndpoint.Choose(option, workload is null ? null : new Uri(workload), variable, []));

    [Theory]
    [InlineData("postgres://ann:pw@127.0.0.1/db", true)]
    [InlineData("clickhouse://localhost:8123/db", true)]
    [InlineData("postgres://ann:pw@[::1]/db", true)]
    [InlineData("postgres://ann:pw@db.example/db", false)]
    public void The_local_Glances_is_tried_only_for_local_databases(string url, bool tried) => Assert.Equal(
        tried ? new GlancesEndpoint(new Uri("http://127.0.0.1:61208"), Named: false) : null,
        GlancesEndpoint.Choose(null, null, "", [TestDatabases.Resolve("null"), TestDatabases.Resolve(url)]));

    [Fact]
    public void None_switches_the_metrics_off() =>
        Assert.Null(GlancesEndpoint.Choose("none", standIn.Url, "http://variable", []));

    [Theory]
    [InlineData("ann:secret@host:61208")]
    [InlineData("http://ann:12/secret@host")]
    public void A_bad_address_is_refused_without_its_password(string url) =>
        Assert.DoesNotContain(
            "secret", Assert.Throws<BadInputException>(() => GlancesEndpoint.Choose(url, null, null, [])).Message);

    [Fact]
    public async Task Rows_of_a_real_Glances_can_be_read_while_the_run_goes_on()
    {
        await using SystemMonitor monitor = Watch(GlancesClientTests.RealServer("SCITS_GLANCES_URL"));

        await Eventually.TrueAsync(
            () => File.Exists(Csv) && SystemCsv.Read(Csv).Any(row => row is ("postgres", { MemoryUsedBytes: > 0 })));
    }

    [Fact]
    public async Task An_outage_is_warned_of_once_and_recording_resumes()
    {
        standIn.Status = HttpStatusCode.BadGateway;
        await using (Watch(standIn.Url))
        {
            await Eventually.TrueAsync(() => standIn.Attempts >= 2);
            standIn.Status = null;
            await Eventually.TrueAsync(() => File.Exists(Csv));
        }

        Assert.Contains("The run goes on", Assert.Single(warnings));
    }

    [Fact]
    public async Task The_first_answer_and_cached_ones_are_not_recorded()
    {
        standIn.Answers["cpu"] = """{"user": 50, "idle": 50, "time_since_update": 3600}""";
        await using (Watch(standIn.Url))
        {
            await Eventually.TrueAsync(() => standIn.Attempts >= 3);
            standIn.Answers["cpu"] = """{"user": 7, "idle": 93, "time_since_update": 1}""";
            await Eventually.TrueAsync(() => File.Exists(Csv));
        }

        Assert.Equal(7, SystemCsv.Read(Csv).First().Sample.CpuUserPercent);
    }

    [Theory]
    [InlineData(true, 1)]
    [InlineData(false, 0)]
    public async Task A_frozen_Glances_is_warned_of_only_if_it_was_named(bool named, int warned)
    {
        using var proxy = new FaultyProxy(standIn.Url.Port);
        proxy.Stall();

        await Watch(new Uri($"http://127.0.0.1:{proxy.Port}"), named).DisposeAsync();

        Assert.Equal(warned, warnings.Count);
    }

    [Fact]
    public async Task A_file_that_cannot_be_written_is_only_a_warning()
    {
        Directory.CreateDirectory(Csv);
        await using SystemMonitor monitor = Watch(standIn.Url);

        await Eventually.TrueAsync(
            () => warnings.Any(warning => warning.Contains("cannot be written", StringComparison.Ordinal)));
    }

    public void Dispose()
    {
        standIn.Dispose();
        folder.Dispose();
    }

    void IRunObserver.Begin(Activity activity) => Assert.Fail("The monitor shows no progress.");

    void IRunObserver.Warn(string warning) => warnings.Enqueue(warning);

    private SystemMonitor Watch(Uri url, bool named = true)
    {
        var monitor = new SystemMonitor(new GlancesEndpoint(url, named), folder.Path, this);
        monitor.Watch("postgres");
        return monitor;
    }
}
