using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Logging;

/// <summary>
/// The gateway's log: one line for each message, which names its logger's category as the subject. A fault that lasts for
/// years must not fill a disk, so repeats are held back for a while.
/// </summary>
/// <param name="writeLine">It is called under the callers' locks, so it must not wait.</param>
public sealed class ThrottledLog(Action<string> writeLine, TimeProvider clock) : ILoggerFactory
{
    private const int MessagesPerQuietTime = 200;

    private static readonly TimeSpan QuietTime = TimeSpan.FromMinutes(5);

    private readonly Dictionary<string, RecentMessages> recentBySubject = [];

    public ILogger CreateLogger(string categoryName) => new SubjectLogger(this, categoryName);

    public void AddProvider(ILoggerProvider provider) => throw new NotSupportedException("This log has one target.");

    public void Dispose()
    {
    }

    private static string NameOf(LogLevel level) => level switch
    {
        LogLevel.Information => "info",
        LogLevel.Warning => "warning",
        _ => "error",
    };

    private void Write(LogLevel level, string subject, string message)
    {
        lock (recentBySubject)
        {
            RecentMessages recent = RecentOf(subject);
            if (level == LogLevel.Information)
            {
                // After a recovery, the same fault is news again.
                recent.Faults.Clear();
            }

            if (recent.Count == MessagesPerQuietTime || (level > LogLevel.Information && !recent.Faults.Add(message)))
            {
                return;
            }

            recent.Count++;
            string more = recent.Count == MessagesPerQuietTime ? " (Further messages are held back for some minutes.)" : "";
            // Servers and users choose parts of a message, and must not be able to forge a line.
            string line = string.Concat($"{subject}: {message}".Select(c => char.IsControl(c) ? ' ' : c));
            writeLine($"{Micros.ToIso(Micros.Bucket(clock.Now(), Micros.Second))} {NameOf(level)}: {line}{more}");
        }
    }

    private RecentMessages RecentOf(string subject)
    {
        if (!recentBySubject.TryGetValue(subject, out RecentMessages? recent) || clock.GetElapsedTime(recent.Since) > QuietTime)
        {
            recent = new RecentMessages(clock.GetTimestamp());
            recentBySubject[subject] = recent;
        }

        return recent;
    }

    private sealed record RecentMessages(long Since)
    {
        public HashSet<string> Faults { get; } = [];

        public int Count { get; set; }
    }

    private sealed class SubjectLogger(ThrottledLog log, string subject) : ILogger
    {
        public bool IsEnabled(LogLevel logLevel) => logLevel is >= LogLevel.Information and < LogLevel.None;

        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public void Log<TState>(
            LogLevel logLevel, EventId eventId, TState state, Exception? exception, Func<TState, Exception?, string> formatter)
        {
            if (IsEnabled(logLevel))
            {
                log.Write(logLevel, subject, formatter(state, exception));
            }
        }
    }
}
