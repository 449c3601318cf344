using System.Diagnostics;
using SciTS.Archive.Marks;
using SciTS.Archive.Output;
using SciTS.Configuration.Text;

namespace SciTS.Archive.Querying;

/// <summary>Streams the answer to a question about one database. The command and the routes both go through it.</summary>
/// <param name="timeout">How long the database may stay silent.</param>
/// <param name="gateway">Null unless a gateway answers.</param>
public sealed class QueryRunner(ArchivePool archives, long timeout, GatewayKnowledge? gateway = null)
{
    private static readonly TimeSpan WatchInterval = TimeSpan.FromMilliseconds(100);

    public async Task RunAsync(QueryRequest request, IAnswerTarget target, CancellationToken cancel)
    {
        using var output = new AnswerOutput(target, request.Format, request.Times);
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        try
        {
            Task answering = Task.Run(() => AnswerAsync(request, output, stop.Token), cancel);
            bool hasEnded = await WatchAsync(answering, output, target);
            if (!hasEnded)
            {
                await stop.CancelAsync();
            }

            await answering;
            await output.FinishAsync(cancel);
        }
        catch (OperationCanceledException) when (target.IsClosed)
        {
            // The reader has all that it wanted.
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            await output.BreakOffAsync(cancel);
            string advice = gateway is null ? "ask for less, or raise --timeout" : "ask for less";
            throw new DatabaseException(
                DatabaseFault.Unavailable, $"{archives.Database.Address} sent nothing for {Spans.Format(timeout)}; {advice}.");
        }
        catch (DatabaseException)
        {
            await output.BreakOffAsync(cancel);
            throw;
        }
    }

    /// <returns>False if the output was closed or the database fell silent. Waiting for a slow reader is not silence.</returns>
    private async Task<bool> WatchAsync(Task answering, AnswerOutput output, IAnswerTarget target)
    {
        var silence = Stopwatch.StartNew();
        long seen = 0;
        while (true)
        {
            await Task.WhenAny(answering, Task.Delay(WatchInterval));
            if (answering.IsCompleted)
            {
                return true;
            }

            if (output.Steps != seen || long.IsOddInteger(seen))
            {
                seen = output.Steps;
                silence.Restart();
            }

            if (target.IsClosed || silence.Elapsed > Micros.ToTimeSpan(timeout))
            {
                return false;
            }
        }
    }

    private async Task AnswerAsync(QueryRequest asked, AnswerOutput output, CancellationToken cancel)
    {
        QueryRequest request = await ApplyMarkAsync(asked, cancel);
        await using var session = new QuerySession(archives, gateway, request, output, cancel);
        session.NameFile(request.Mark ?? "scits");
        await (request.Kind switch
        {
            QueryKind.Raw => new ValueQuestions(session).RawAsync(),
            QueryKind.Trend => new ValueQuestions(session).TrendAsync(),
            QueryKind.At => new ValueQuestions(session).AtAsync(),
            QueryKind.Extent => new ExtentQuestion(session).AnswerAsync(),
            QueryKind.Events => new EventQuestions(session).EventsAsync(),
            QueryKind.Alarms => new EventQuestions(session).AlarmsAsync(),
            QueryKind.Marks => new EventQuestions(session).MarksAsync(),
            QueryKind.Sensors => new CatalogQuestions(session).SensorsAsync(),
            QueryKind.Tree => new CatalogQuestions(session).TreeAsync(),
            _ => new SampleQuestions(session).AnswerAsync(),
        });
        await session.EndAsync();
    }

    private async Task<QueryRequest> ApplyMarkAsync(QueryRequest request, CancellationToken cancel)
    {
        if (request.Mark is null)
        {
            return request;
        }

        await using MarkStore marks = await MarkStore.OpenAsync(archives.Database, cancel);
        Mark mark = await marks.GetAsync(request.Mark, cancel);
        QueryRequest marked = request with { From = mark.From, To = request.To ?? mark.To, Time = mark.From };
        return marked.MistakeInRange() is string mistake ? throw new BadInputException(mistake) : marked;
    }
}
