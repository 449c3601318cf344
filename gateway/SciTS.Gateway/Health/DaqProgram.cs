using SciTS.Gateway.Findings;

namespace SciTS.Gateway.Health;

/// <summary>The last minutes of one DAQ program's counters.</summary>
/// <param name="name">What the names of its sensors start with, such as daq.Receiver.</param>
internal sealed class DaqProgram(ProgramKind kind, string name, string source)
{
    private const int Ready = 2;
    private const int Failed = 5;
    private const int NotablePercentHeldBack = 5;
    private const int PercentHeldBackThatIsDead = 50;
    private const int TrendLength = (int)(CounterTracker.Memory / Micros.Second);

    /// <summary>So long a pause is more than the start of a run.</summary>
    private const int IdleSeconds = 10;

    private static readonly string[] States = ["waiting", "starting", "running", "closing", "closed", "failed"];

    private readonly Queue<long> times = [];
    private readonly Track[] tracks = [.. kind.Counters.Select(metric => new Track(metric))];
    private double? state;
    private bool isLive;

    public string Source => source;

    private string StateName => States.ElementAtOrDefault((int?)state ?? -1) ?? "";

    /// <param name="pace">The time between two reports of its source, or null while that is not heard.</param>
    /// <param name="latest">Gives the id and last sample of the sensor of that name, if it is read.</param>
    public void Observe(long now, long? pace, Func<string, (long Id, TimedValue Sample)?> latest)
    {
        isLive = pace is not null;
        Append(times, now);
        state = isLive ? latest($"{name}.State")?.Sample.Value : null;
        foreach (Track track in tracks)
        {
            (long Id, TimedValue Sample)? found = isLive ? latest($"{name}.{track.Counter.Path}") : null;
            track.Sensor = found?.Id ?? track.Sensor;
            track.Tracker.Pace = pace ?? 0;
            track.Tracker.Observe(now, found?.Sample);
            track.Value = found is null ? null : track.Counter.Role switch
            {
                CounterRole.Gauge => track.Tracker.Total,
                CounterRole.Holdup => track.Tracker.Rate is double share ? Math.Min(100 * share, 100) : null,
                _ => track.Tracker.Rate,
            };
            Append(track.Trend, (float?)track.Value);
        }
    }

    public IEnumerable<Finding> Findings()
    {
        foreach (Track track in tracks.Where(track => track.Level != Level.Good))
        {
            string what = track.Counter.Role == CounterRole.Holdup
                ? $"Back-pressure holds its triggers back for {track.Value:0}% of the time."
                : $"{track.Counter.Label}: {CountText.Recently(track.Tracker, track.Counter.Unit)}";
            yield return new Finding(track.Level, name, track.Counter.Path, what, track.Sensor)
            {
                MayHideLoss = track.Counter.Role == CounterRole.Holdup,
            };
        }

        string[] unread = [.. tracks.Where(track => track is { Counter.Role: CounterRole.Loss, Sensor: null })
            .Select(track => track.Counter.Path)];
        if (isLive && unread is [string first, ..])
        {
            string what = $"Loss would go unseen, because {CountText.Count(unread.Length, "counters")} of it cannot be read, "
                + $"such as {first}. Browse all of Objects/{kind.Folder}.";
            yield return new Finding(Level.Attention, name, "unread-counters", what) { MayHideLoss = true };
        }

        if (state == Failed)
        {
            yield return new Finding(Level.Unrecorded, name, "failed", "Its run has failed. Its log says why.");
        }
        else if (state is not (null or Ready))
        {
            string what = $"It is {StateName} and takes no data. Whatever is sent to it now is not counted.";
            yield return new Finding(Level.Attention, name, "not-running", what) { MayHideLoss = true, WakesNobody = true };
        }
        else if (state == Ready && tracks[0].Trend.TakeLast(IdleSeconds).Count(rate => rate == 0) == IdleSeconds)
        {
            string input = tracks[0].Counter.Label.ToLowerInvariant();
            yield return new Finding(Level.Attention, name, "idle", $"It is running, but no {input} come.", tracks[0].Sensor);
        }
    }

    public ProgramView View() => new(
        kind.Section,
        name,
        !isLive ? "no contact" : StateName,
        Findings().Select(finding => finding.Level).Append(isLive ? Level.Good : Level.Unrecorded).Max(),
        [.. times],
        [.. tracks.Where(track => track.Sensor is not null).Select(track => track.View())]);

    private static void Append<T>(Queue<T> trend, T item)
    {
        trend.Enqueue(item);
        if (trend.Count > TrendLength)
        {
            trend.Dequeue();
        }
    }

    private sealed record Track(ProgramCounter Counter)
    {
        public CounterTracker Tracker { get; } = new();

        public Queue<float?> Trend { get; } = [];

        public long? Sensor { get; set; }

        public double? Value { get; set; }

        public Level Level => Counter.Role switch
        {
            CounterRole.Loss => Tracker.AsLoss,
            CounterRole.Fault when Tracker.Recent > 0 => Level.Attention,
            CounterRole.Holdup when Value >= PercentHeldBackThatIsDead => Level.Unrecorded,
            CounterRole.Holdup when Value >= NotablePercentHeldBack => Level.Attention,
            _ => Level.Good,
        };

        public ReadingView View() => new(
            Counter.Role,
            Counter.Label,
            Counter.Unit,
            Sensor!.Value,
            Value,
            Tracker.Recent,
            Tracker.Total,
            Level,
            Counter.Role == CounterRole.Flow || Level >= Level.Lost ? [.. Trend] : []);
    }
}
