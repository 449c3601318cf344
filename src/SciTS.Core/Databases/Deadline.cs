using System.Globalization;

namespace SciTS.Core;

/// <summary>Turns a database that hangs into a failure.</summary>
public sealed record Deadline(IDatabase Database, TimeSpan Limit)
{
    /// <summary>Long enough for any login, short enough for someone who is watching.</summary>
    public static Deadline ForLogin(IDatabase database) => new(database, TimeSpan.FromSeconds(10));

    public static bool WasMissed(DatabaseException failure) => failure.InnerException is TimeoutException;

    public async Task RunAsync(Func<CancellationToken, Task> call, CancellationToken cancel)
    {
        using var timer = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        timer.CancelAfter(Limit);
        try
        {
            await call(timer.Token);
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            string message = string.Create(
                CultureInfo.InvariantCulture, $"{Database.Address} gave no answer within {Limit.TotalSeconds:0.###} s.");
            throw new DatabaseException(DatabaseFault.Unavailable, message, new TimeoutException());
        }
    }

    public async Task<T> GetAsync<T>(Func<CancellationToken, Task<T>> call, CancellationToken cancel)
    {
        T result = default!;
        await RunAsync(async token => result = await call(token), cancel);
        return result;
    }
}
