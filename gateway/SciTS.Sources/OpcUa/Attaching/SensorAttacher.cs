using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Starts reading the sensors, keeps trying those that fail, and tells the source's status how many do.</summary>
internal sealed class SensorAttacher(
    Session session,
    OpcUaSettings settings,
    ISourceOutlet outlet,
    Sequencer sequencer,
    LiveValues live,
    IFeed feed,
    HashSet<long> expected)
{
    /// <summary>Browsing or reading a large tree again and again must not keep a PLC busy.</summary>
    private const int RestPerAttempt = 20;

    private static readonly TimeSpan WaitForFirstValues = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan CheckInterval = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan BrowseInterval = TimeSpan.FromMinutes(10);

    private readonly SensorDiscovery discovery = new(session, settings);
    private readonly AbsentSensors absent = new(session, settings, outlet, expected);
    private readonly SilenceCheck silenceCheck = new(session, sequencer, live, settings.Mode);
    private readonly List<SensorFailure> collisions = [];
    private readonly TimeProvider clock = outlet.Clock;

    /// <summary>Sensors that were found, and that the feed does not have.</summary>
    private List<Sensor> waiting = [];

    /// <summary>The failures of what was not found. Null until the first attempt has ended.</summary>
    private SensorFailure[]? notFound;
    private long browsedAt;

    /// <summary>False if a fault cut a change to the feed short, so that it is unknown what the server monitors.</summary>
    public bool IsIntact { get; private set; } = true;

    /// <summary>An attempt that a stalled network or a full spool made long must not put off the next for hours.</summary>
    private TimeSpan LongestRest => TimeSpan.FromSeconds(10) + TimeSpan.FromMilliseconds(5 * outlet.Status.Sensors);

    public async Task RunAsync(CancellationToken cancel)
    {
        if (notFound is null)
        {
            await AttachAsync(browse: true, cancel);
            await AwaitFirstValuesAsync(cancel);
        }

        var backoff = new Backoff(clock);
        while (true)
        {
            bool lacksSome = !discovery.IsDone || absent.Any || waiting.Count > 0;
            await (lacksSome ? backoff.WaitAsync(cancel) : Task.Delay(CheckInterval, clock, cancel));
            cancel.ThrowIfCancellationRequested();
            long started = clock.GetTimestamp();
            if (await DetachSilentAsync(cancel))
            {
                backoff.Reset();
            }

            await AttachAsync(browse: absent.Any || clock.GetElapsedTime(browsedAt) > BrowseInterval, cancel);
            TimeSpan rest = RestPerAttempt * clock.GetElapsedTime(started);
            await Task.Delay(rest < LongestRest ? rest : LongestRest, clock, cancel);
        }
    }

    public Task ReportAsync() => sequencer.InTurnAsync(Report);

    private async Task AttachAsync(bool browse, CancellationToken cancel)
    {
        if (browse || !discovery.IsDone)
        {
            await DiscoverAsync(browse, cancel);
        }
        else if (waiting.Count == 0)
        {
            return;
        }

        IsIntact = waiting.Count == 0;
        List<(Sensor Sensor, string Reason)> refused = await feed.AddAsync(waiting, cancel);
        waiting = [.. refused.Select(each => each.Sensor)];
        IsIntact = true;
        await sequencer.InTurnAsync(() =>
        {
            refused.ForEach(each => live.Fail(each.Sensor, each.Reason));
            notFound = [.. NotFound()];
            Report();
        });
    }

    private IEnumerable<SensorFailure> NotFound() => discovery.Failures.Concat(absent.Failures).Concat(collisions);

    private async Task DiscoverAsync(bool browse, CancellationToken cancel)
    {
        if (browse)
        {
            discovery.BrowseAgain();
            browsedAt = clock.GetTimestamp();
        }

        List<Sensor> found = await discovery.FindAsync(cancel);
        absent.Remove(found);
        SensorInfo[] notRead = notFound is null ? absent.KnownButNotAmong(found) : [];
        found.RemoveAll(sensor => !Announce(sensor));
        waiting.AddRange(found);
        var gone = new List<(SensorInfo, long?)>();
        await sequencer.InTurnAsync(() =>
        {
            found.ForEach(live.Add);
            gone.AddRange(notRead.Select(sensor => (sensor, live.MarkAbsent(sensor.Id, session.Clock.Offset))));
        });
        await absent.AddKnownAsync(gone, cancel);
        await DescribeAsync(found, cancel);
    }

    private async Task DescribeAsync(List<Sensor> sensors, CancellationToken cancel)
    {
        const int LongestDescription = 300;
        try
        {
            Reading[] texts =
                await session.ReadAsync([.. sensors.Select(sensor => sensor.Node)], NodeAttribute.Description, cancel);
            foreach ((Sensor sensor, Reading reading) in sensors.Zip(texts))
            {
                // Some servers merely repeat the name.
                if (reading is { Kind: ValueKind.Text, Text: [_, ..] text }
                    && !sensor.Info.Name.EndsWith(text, StringComparison.Ordinal))
                {
                    outlet.Describe(sensor.Id, text[..Math.Min(text.Length, LongestDescription)]);
                }
            }
        }
        catch (RefusalException)
        {
            // The values do not depend on it.
        }
    }

    private bool Announce(Sensor sensor)
    {
        string? objection = outlet.Announce(sensor.Info, sensor.Alarms);
        if (objection is not null)
        {
            collisions.Add(new SensorFailure(sensor.Info.Name, objection));
        }

        return objection is null;
    }

    /// <returns>Whether there were any.</returns>
    private async Task<bool> DetachSilentAsync(CancellationToken cancel)
    {
        (List<Sensor> vanished, List<Sensor> stuck) = await silenceCheck.RunAsync(cancel);
        if (vanished.Count + stuck.Count == 0)
        {
            return false;
        }

        IsIntact = false;
        await feed.RemoveAsync([.. vanished, .. stuck], cancel);
        IsIntact = true;

        // A node may come back under another id, so it is looked for as if it had never been found.
        vanished.ForEach(discovery.Forget);
        absent.Add(vanished);
        waiting = [.. waiting.Union(stuck).Except(vanished)];
        await sequencer.InTurnAsync(() =>
        {
            vanished.ForEach(live.Remove);
            stuck.ForEach(sensor => sensor.WasHeard = false);
            notFound = [.. NotFound()];
        });
        return true;
    }

    private void Report()
    {
        if (notFound is null)
        {
            return;
        }

        SourceStatus status = outlet.Status;
        SensorFailure[] failures =
        [
            .. notFound,
            .. live.Sensors.Where(sensor => sensor.Failure is not null)
                .Select(sensor => new SensorFailure(sensor.Info.Name, sensor.Failure!)),
        ];
        int reading = live.Sensors.Count(sensor => sensor.Failure is null);
        bool readsMore = status.IsUp && reading > status.Sensors;
        (status.Sensors, status.FailedSensors) = (reading, failures.Length);
        string summary = SensorFailure.Summarize(failures);
        string problem = $"It is connected, but reads no sensor. {summary}";
        if (reading > 0)
        {
            status.Up($"Reading {reading} sensors from {settings.Server.Endpoint} with the security {session.Security}.");
        }
        else if (status.Problem != problem)
        {
            status.Down(problem);
        }

        if (readsMore)
        {
            status.Info($"Now reading {reading} sensors.");
        }

        Remarks.Show(status, "unreadable", reading == 0 || summary == "" ? "" : $"Not all can be read. {summary}");
    }

    private async Task AwaitFirstValuesAsync(CancellationToken cancel)
    {
        long quietSince = clock.GetTimestamp();
        int monitored = live.Sensors.Count() - waiting.Count;
        int heard = 0;
        while (heard < monitored && clock.GetElapsedTime(quietSince) < WaitForFirstValues)
        {
            await Task.Delay(TimeSpan.FromMilliseconds(20), clock, cancel);
            if (live.Heard > heard)
            {
                heard = live.Heard;
                quietSince = clock.GetTimestamp();
            }
        }

        await sequencer.InTurnAsync(() => sequencer.IsOpening = false);
    }
}
