using SciTS.Gateway.Sources;

namespace SciTS.Sources.OpcUa;

/// <summary>Fills the sequencer's holes from the server's history.</summary>
internal sealed class HistoryFiller(Session session, Sequencer sequencer, ValueInspector inspector, SourceStatus status)
{
    private const int MostAttempts = 3;

    // A historian may store a value a little after it was published.
    private const long RetryMilliseconds = 1_000;
    private static readonly TimeSpan IdlePause = TimeSpan.FromMilliseconds(100);

    private readonly Queue<(long Due, List<Hole> Holes)> retries = [];

    public async Task RunAsync(CancellationToken cancel)
    {
        var reader = new HistoryReader(session, pages => sequencer.InTurnAsync(() => Fill(pages)));
        while (true)
        {
            List<Hole> holes = await TakeNextHolesAsync();
            if (holes is [])
            {
                await Task.Delay(IdlePause, cancel);
                continue;
            }

            await reader.ReadAsync(holes, cancel);
            await sequencer.InTurnAsync(() => CloseOrRetry(holes));
        }
    }

    private static bool MayImprove(Hole hole) => hole.Attempt < MostAttempts && !hole.ReachesEnd && hole.Refusal?.Name is not
        ("BadServiceUnsupported" or "BadNotImplemented" or "BadNotSupported" or "BadHistoryOperationUnsupported" or "BadTimeout");

    private async Task<List<Hole>> TakeNextHolesAsync()
    {
        if (retries.TryPeek(out var retry) && retry.Due <= Environment.TickCount64)
        {
            return retries.Dequeue().Holes;
        }

        List<Hole> holes = [];
        await sequencer.InTurnAsync(() => holes = sequencer.TakeHoles(session.HistoryLimit.Size));
        return holes;
    }

    private void Fill((Hole Hole, Reading[] Values)[] pages)
    {
        int filled = 0;
        foreach ((Hole hole, Reading[] values) in pages)
        {
            foreach (Reading value in values)
            {
                if (sequencer.Fill(hole, value))
                {
                    inspector.InspectContent(hole.Sensor, value);
                    filled++;
                }
            }
        }

        status.Count(SourceCounter.Backfilled, filled);
    }

    private void CloseOrRetry(List<Hole> holes)
    {
        var again = new List<Hole>();
        foreach (Hole hole in holes)
        {
            if (MayImprove(hole))
            {
                again.Add(new Hole(hole.Sensor, hole.Sensor.LastTime, hole.Until, hole.Attempt + 1));
            }
            else
            {
                sequencer.Close(hole);
            }
        }

        if (again.Count > 0)
        {
            retries.Enqueue((Environment.TickCount64 + RetryMilliseconds, again));
        }
    }
}
