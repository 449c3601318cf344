namespace SciTS.Gateway.Notifying;

/// <summary>One way of telling people.</summary>
internal interface IChannel : IDisposable
{
    /// <summary>After this, a receiver counts as failed.</summary>
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

    /// <returns>Null, or why only some of the people have got it.</returns>
    /// <exception cref="NotifyException">It has not arrived, or may not have.</exception>
    Task<string?> SendAsync(Message message, CancellationToken cancel);
}

/// <summary>Its message names the cause and the fix, and never an address.</summary>
internal sealed class NotifyException(string message) : Exception(message)
{
    /// <summary>How long the receiver asks to be left alone.</summary>
    public TimeSpan? RetryAfter { get; init; }

    /// <summary>Any other error's own text could hold the address.</summary>
    public static string CauseOf(Exception error) =>
        error is NotifyException ? error.Message : $"Sending failed with {error.GetType().Name}.";
}
