using Microsoft.Extensions.Logging;
using SciTS.Gateway.Alarms;
using SciTS.Gateway.Findings;
using SciTS.Gateway.Intake;

namespace SciTS.Gateway.Health;

/// <summary>Makes the overview once a second. Requests only fetch the latest, so no number of viewers slows the intake.</summary>
internal sealed class HealthMonitor
{
    private const int MostAlarmsListed = 100;
    private const int MostProgramsDrawn = 12;

    private readonly Func<GatewayStatus> status;
    private readonly SampleIntake intake;
    private readonly TimeProvider clock;
    private readonly long started;
    private readonly GatewayFindings gatewayFindings = new();
    private readonly SortedDictionary<string, DaqProgram> programs = new(StringComparer.Ordinal);
    private readonly FindingLog findingLog;
    private Finding[] plantFindings = [];
    private int sensorsSearched;

    public HealthMonitor(Func<GatewayStatus> status, SampleIntake intake, ILoggerFactory logs, TimeProvider clock)
    {
        (this.status, this.intake, this.clock) = (status, intake, clock);
        findingLog = new FindingLog(logs.CreateLogger("health"));
        started = clock.Now();
        Latest = Look(started);
    }

    public Overview Latest { get; private set; }

    public async Task RunAsync(CancellationToken stop)
    {
        using var timer = new PeriodicTimer(TimeSpan.FromSeconds(1), clock);
        using CancellationTokenRegistration _ = stop.Register(timer.Dispose);
        while (await timer.WaitForNextTickAsync(CancellationToken.None))
        {
            Refresh();
        }
    }

    public void Refresh() => Latest = Look(clock.Now());

    /// <summary>The gateway at this moment, with the page's findings.</summary>
    public GatewayStatus Status()
    {
        lock (findingLog)
        {
            return Judge(status(), clock.Now());
        }
    }

    public Overview Look(long now)
    {
        lock (findingLog)
        {
            GatewayStatus gateway = status();
            ObservePrograms(gateway, now);
            AlarmView[] alarms = ListAlarms();
            IEnumerable<Finding> ofPrograms = programs.Values.SelectMany(program => program.Findings());
            IEnumerable<Finding> ofAlarms = Summarize(alarms, gateway.ActiveAlarms);
            plantFindings = [.. ofPrograms.Concat(ofAlarms).Select(finding => finding with { IsFault = false })];
            gateway = Judge(gateway, now);
            return new Overview(
                now,
                [.. gateway.Findings],
                gateway,
                gateway.Sources.ToDictionary(source => source.Name, source => gatewayFindings.RateOf(source, now)),
                ViewPrograms(),
                alarms);
        }
    }

    private static IEnumerable<Finding> Summarize(AlarmView[] alarms, int standing)
    {
        if (alarms is [{ Until: null } newest, ..])
        {
            string more = standing > 1 ? $", and {CountText.Count(standing - 1, "others")}" : "";
            string what = $"{newest.Name}: {newest.Text}{more}";
            yield return new Finding(Level.Attention, "alarm", "active", what, newest.Sensor) { IsLogged = true };
        }
    }

    private GatewayStatus Judge(GatewayStatus gateway, long now) =>
        gateway with { Findings = findingLog.Follow([.. gatewayFindings.Judge(gateway, now), .. plantFindings], now) };

    private void ObservePrograms(GatewayStatus gateway, long now)
    {
        FindPrograms();
        // Until a source has caught up, its sensors' last values may be those of an earlier run.
        HashSet<string> up = [.. gateway.Sources
            .Where(source => source.Problem is null && intake.HeardUntil(source.Name) >= started)
            .Select(source => source.Name)];
        foreach (DaqProgram program in programs.Values)
        {
            program.Observe(now, up.Contains(program.Source), LatestOf);
        }
    }

    private (long, TimedValue)? LatestOf(string name) =>
        intake.Catalog.FindAnnounced(name) is SensorInfo sensor && intake.LastSampleOf(sensor.Id) is TimedValue sample
            ? (sensor.Id, sample)
            : null;

    private void FindPrograms()
    {
        SensorInfo[] news = intake.Catalog.AnnouncedSince(sensorsSearched);
        sensorsSearched += news.Length;
        foreach (ProgramKind kind in ProgramKind.All)
        {
            string ending = kind.Ending;
            foreach (SensorInfo sensor in news.Where(sensor => sensor.Name.EndsWith(ending, StringComparison.Ordinal)))
            {
                string name = $"{sensor.Name[..^ending.Length]}.{kind.Folder}";
                programs[name] = new DaqProgram(kind, name, sensor.Source);
            }
        }
    }

    private ProgramView[] ViewPrograms()
    {
        ProgramView[] views = [.. programs.Values.Select(program => program.View())];
        HashSet<string> drawn =
            [.. views.OrderByDescending(view => view.Level).Take(MostProgramsDrawn).Select(view => view.Name)];
        return Array.ConvertAll(views, view => drawn.Contains(view.Name)
            ? view
            : view with { Times = [], Readings = Array.ConvertAll(view.Readings, reading => reading with { Trend = [] }) });
    }

    /// <summary>Those that stand come first, and the newest first.</summary>
    private AlarmView[] ListAlarms() =>
    [
        .. intake.WithAlarms(board => board.All())
            .OrderBy(alarm => alarm.Until is not null).ThenByDescending(alarm => alarm.Until ?? alarm.Since)
            .Take(MostAlarmsListed)
            .Select(View),
    ];

    private AlarmView View(Alarm alarm) =>
        new(alarm.Sensor, intake.Catalog.Find(alarm.Sensor)?.Name ?? $"{alarm.Sensor}", alarm.Text, alarm.Since, alarm.Until);
}
