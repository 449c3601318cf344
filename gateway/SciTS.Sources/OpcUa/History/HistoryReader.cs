namespace SciTS.Sources.OpcUa;

/// <summary>Reads the history of holes, one page at a time, in whatever way the server accepts.</summary>
internal sealed class HistoryReader(Session session, Func<(Hole Hole, Reading[] Values)[], Task> take)
{
    private const int MostEmptyPages = 1_000;

    private int valuesPerNode = 250;
    private bool askForBounds = true;

    /// <summary>
    /// The range takes in the values at both ends of each hole. Finding them proves that the history covers it.
    /// A hole whose history the server refuses gets its <see cref="Hole.Refusal"/>.
    /// </summary>
    public async Task ReadAsync(IEnumerable<Hole> holes, CancellationToken cancel)
    {
        var waiting = new Queue<Hole>(holes);
        while (waiting.Count > 0)
        {
            int count = Math.Min(waiting.Count, session.HistoryLimit.Size);
            Hole[] some = [.. Enumerable.Range(0, count).Select(_ => waiting.Dequeue())];
            List<Hole> cutShort = await ReadPagesAsync(some, cancel);
            Hole[] refused = [.. some.Where(hole => hole.Refusal is Status refusal && CanAvoid(refusal, count))];
            if (refused is [{ Refusal: Status avoidable }, ..])
            {
                Avoid(avoidable, count);
            }

            foreach (Hole hole in cutShort.Concat(refused))
            {
                waiting.Enqueue(hole);
            }
        }
    }

    private static long StartOf(Hole hole) => Math.Max(hole.From, hole.ReadUntil ?? hole.From);

    /// <summary>Leaves out placeholders, times that cannot be true, and what an earlier request gave.</summary>
    private static Reading[] NewsOf(Page page, long? readBefore)
    {
        long latest = ValueInspector.LatestPossible(Micros.Now);
        return [.. page.Values.Where(value => value.Time > (readBefore ?? Reading.NoTime) && value.Time <= latest
            && value.Status is not (Status.BadBoundNotFound or Status.BadBoundNotSupported or Status.BadNoData))];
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

    /// <returns>The holes whose last page was full but had no continuation point. Some servers never give one.</returns>
    private async Task<List<Hole>> ReadPagesAsync(Hole[] holes, CancellationToken cancel)
    {
        var range = new TimeRange(holes.Min(StartOf), holes.Max(hole => hole.Until) + 1);
        Cursor[] open = [.. holes.Select(hole => new Cursor(hole, hole.ReadUntil, []))];
        var cutShort = new List<Hole>();
        try
        {
            for (int emptyPages = 0; open is not [] && emptyPages < MostEmptyPages;)
            {
                (Cursor Cursor, Page Page)[] results = [.. open.Zip(await CallAsync(range, open, cancel))];
                await take([.. results.Select(result => Advance(result.Cursor, result.Page))]);
                cutShort.AddRange(results.Where(each => IsCutShort(each.Cursor.Hole, each.Page, range.From))
                    .Select(each => each.Cursor.Hole));
                open = [.. results.Where(result => result.Page is { Status.IsBad: false, Continuation: not [] })
                    .Select(result => result.Cursor with { Continuation = result.Page.Continuation })];
                emptyPages = results.All(result => result.Page.Values is []) ? emptyPages + 1 : 0;
            }
        }
        catch (RefusalException refusal)
        {
            Array.ForEach(open, cursor => cursor.Hole.Refusal = refusal.Status);
        }

        return cutShort;
    }

    private static (Hole, Reading[]) Advance(Cursor cursor, Page page)
    {
        Reading[] news = NewsOf(page, cursor.ReadBefore);
        cursor.Hole.Refusal = page.Status.IsBad ? page.Status : null;
        cursor.Hole.ReadUntil = news is [.., Reading last] ? last.Time : cursor.Hole.ReadUntil;
        return (cursor.Hole, news);
    }

    private bool IsCutShort(Hole hole, Page page, long askedFrom) =>
        page is { Status.IsBad: false, Continuation: [] } && page.Values.Length >= valuesPerNode
        && hole.ReadUntil > askedFrom && hole.ReadUntil < hole.Until;

    private async Task<Page[]> CallAsync(TimeRange range, Cursor[] cursors, CancellationToken cancel)
    {
        Request request = new Request(ChildCommand.History).Put(range.From).Put(range.To).Put(valuesPerNode).Put(askForBounds)
            .PutEach(cursors, (each, cursor) => each.Put(cursor.Hole.Sensor.Node).Put(cursor.Continuation));
        using Reply reply = await session.CallAsync("HistoryRead", request, cancel);
        return CallLimit.Expect(cursors.Length, reply.TakeEach(Page.Take));
    }

    private sealed record Cursor(Hole Hole, long? ReadBefore, byte[] Continuation);

    private sealed record Page(Status Status, byte[] Continuation, Reading[] Values)
    {
        public static Page Take(Reply reply) => new(reply.TakeStatus(), reply.TakeBytes(), ValueColumns.TakeAll(reply));
    }
}
