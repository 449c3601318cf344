using System.Threading.RateLimiting;
using Microsoft.AspNetCore.Http;
using SciTS.Configuration.Text;

namespace SciTS.Web.Access;

/// <summary>The message is for the user.</summary>
internal sealed class RequestRefusedException(int status, string message) : Exception(message)
{
    public int Status => status;
}

/// <summary>Bounds one kind of request in number and in time.</summary>
/// <param name="patience">Includes the wait for a turn.</param>
internal sealed class RequestLimiter(long patience) : IDisposable
{
    public const int MostRunning = 2;
    public const int MostWaiting = 16;

    private readonly ConcurrencyLimiter turns =
        new(new ConcurrencyLimiterOptions { PermitLimit = MostRunning, QueueLimit = MostWaiting });

    public async Task RunAsync(Func<CancellationToken, Task> work, CancellationToken cancel)
    {
        using var timer = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        timer.CancelAfter(Micros.ToTimeSpan(patience));
        try
        {
            using RateLimitLease turn = await turns.AcquireAsync(1, timer.Token);
            await (turn.IsAcquired
                ? work(timer.Token)
                : throw new RequestRefusedException(
                    StatusCodes.Status429TooManyRequests, "Too many requests are waiting. Try again shortly."));
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw new RequestRefusedException(
                StatusCodes.Status504GatewayTimeout,
                $"No answer came within {Spans.Format(patience)}. Choose a shorter range, or check the database.");
        }
    }

    public void Dispose() => turns.Dispose();
}
