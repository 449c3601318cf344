namespace SciTS.Sources.OpcUa;

/// <summary>Reads the server's history for the sequencer's holes, one page at a time.</summary>
internal sealed class HistoryFiller(Session session, Sequencer sequencer)
{
    public const string TooShort = "the server's history does not reach back that far";

    private const int ValuesPerNode = 250;
    private const int MostAttempts = 3;
    private const int MostEmptyPages = 1_000;

    // A historian may store a value a little after it was published.
    private const long RetryMilliseconds = 1_000;
    private static readonly TimeSpan IdlePause = TimeSpan.FromMilliseconds(100);

    private readonly Queue<(long Due, Hole[] Holes)> retries = [];
    private int valuesPerNode = ValuesPerNode;
    private bool askForBounds = true;

    public async Task RunAsync(CancellationToken cancel)
    {
        while (true)
        {
            Hole[] holes = await TakeNextHolesAsync();
            if (holes is [])
            {
                await Task.Delay(IdlePause, cancel);
            }
            else
            {
                await RepairAsync(holes, cancel);
            }
        }
    }

    private async Task<Hole[]> TakeNextHolesAsync()
    {
        if (retries.TryPeek(out var retry) && retry.Due <= Environment.TickCount64)
        {
            return retries.Dequeue().Holes;
        }

        return [.. await sequencer.TakeHolesAsync(session.HistoryLimit.Size)];
    }

    private static string? ProblemOf(Hole hole) => hole switch
    {
        { ReachesBack: true, ReachesEnd: true } => null,
        { Refusal: Status refusal } => $"the server gave no history ({refusal})",
        { ReachesBack: false } => TooShort,
        _ => "the server's history ends too early",
    };

    private static bool MayImprove(Hole hole) => hole.Attempt < MostAttempts && !hole.ReachesEnd && hole.Refusal?.Name is not
        ("BadServiceUnsupported" or "BadNotImplemented" or "BadNotSupported" or "BadHistoryOperationUnsupported" or "BadTimeout");

    /// <summary>What is left of the hole.</summary>
    private static Hole Rest(Hole hole, int attempt) => new(hole.Sensor, hole.Sensor.LastTime, hole.Until, attempt);

    private async Task RepairAsync(Hole[] holes, CancellationToken cancel)
    {
        await ReadAsync(holes, cancel);
        ILookup<bool, Hole> unfinished = holes.ToLookup(hole => hole.Refusal is { } refusal && CanAvoid(refusal, holes.Length));
        if (unfinished[true].FirstOrDefault()?.Refusal is Status avoidable)
        {
            Avoid(avoidable, holes.Length);
        }

        ILookup<bool, Hole> again = unfinished[false].ToLookup(MayImprove);
        await sequencer.CloseAsync(again[false].Select(hole => (hole, ProblemOf(hole))));
        if (again[true].Any())
        {
            long due = Environment.TickCount64 + RetryMilliseconds;
            retries.Enqueue((due, [.. again[true].Select(hole => Rest(hole, hole.Attempt + 1))]));
        }

        foreach (Hole[] fewer in unfinished[true].Select(hole => Rest(hole, hole.Attempt)).Chunk(session.HistoryLimit.Size))
        {
            await RepairAsync(fewer, cancel);
        }
    }

    private bool CanAvoid(Status refusal, int nodes) =>
        refusal.Code == Status.BadBoundNotSupported ? askForBounds : refusal.MeansTooLarge && (nodes > 1 || valuesPerNode > 1);

    private void Avoid(Status refusal, int nodes)
    {
        if (refusal.Code == Status.BadBoundNotSupported)
        {
            askForBounds = false;
        }
        else if (!session.HistoryLimit.Shrink(nodes))
        {
            valuesPerNode /= 2;
        }
    }

    /// <summary>
    /// The range takes in the values at both ends of each hole. Finding them proves that the history covers it.
    /// </summary>
    private async Task ReadAsync(Hole[] holes, CancellationToken cancel)
    {
        (long from, long until) = (holes.Min(hole => hole.From), holes.Max(hole => hole.Until) + 1);
        (Hole Hole, byte[] Continuation)[] open = [.. holes.Select(hole => (hole, Array.Empty<byte>()))];
        try
        {
            for (int emptyPages = 0; open is not [] && emptyPages < MostEmptyPages;)
            {
                Request request = new Request(ChildCommand.History).Put(from).Put(until).Put(valuesPerNode).Put(askForBounds)
                    .PutEach(open, (each, node) => each.Put(node.Hole.Sensor.Node).Put(node.Continuation));
                using Reply reply = await session.CallAsync("HistoryRead", request, cancel);
                Page[] pages = CallLimit.Expect(open.Length, reply.TakeEach(Page.Take));
                (Hole Hole, Page Page)[] results = [.. open.Select(node => node.Hole).Zip(pages)];
                await sequencer.FillAsync(results.Select(result => (result.Hole, result.Page.Values)));
                foreach ((Hole hole, Page page) in results)
                {
                    hole.Refusal = page.Status.IsBad ? page.Status : null;
                }

                open = [.. results.Where(result => result.Page is { Status.IsBad: false, Continuation: not [] })
                    .Select(result => (result.Hole, result.Page.Continuation))];
                emptyPages = pages.All(page => page.Values is []) ? emptyPages + 1 : 0;
            }
        }
        catch (RefusalException refusal)
        {
            foreach ((Hole hole, _) in open)
            {
                hole.Refusal = refusal.Status;
            }
        }
    }

    private sealed record Page(Status Status, byte[] Continuation, Reading[] Values)
    {
        public static Page Take(Reply reply) => new(reply.TakeStatus(), reply.TakeBytes(), ValueColumns.TakeAll(reply));
    }
}
