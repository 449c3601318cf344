namespace SciTS.Gateway.Logging;

/// <summary>One line per message. A fault that lasts for years must not fill a disk, so repeats are held back for a while.</summary>
public sealed class ThrottledLog(TextWriter target)
{
    private const long QuietTime = 5 * Micros.Minute;
    private const int MessagesPerQuietTime = 200;

    private readonly Dictionary<string, Recent> recentBySubject = [];

    public void Info(string subject, string message) => Write("info", subject, message);

    public void Warning(string subject, string message) => Write("warning", subject, message);

    public void Error(string subject, string message) => Write("error", subject, message);

    private void Write(string level, string subject, string message)
    {
        long now = Micros.Now;
        lock (recentBySubject)
        {
            if (!recentBySubject.TryGetValue(subject, out Recent? recent) || Math.Abs(now - recent.Since) > QuietTime)
            {
                recentBySubject[subject] = recent = new Recent(now);
            }

            // After a recovery, the same fault is news again.
            if (level == "info")
            {
                recent.Faults.Clear();
            }

            if (recent.Count < MessagesPerQuietTime && (level == "info" || recent.Faults.Add(message)))
            {
                string more = ++recent.Count == MessagesPerQuietTime ? " (Further messages are held back for some minutes.)" : "";
                // Servers and users choose parts of a message, and must not be able to forge a line.
                string line = string.Concat($"{subject}: {message}".Select(c => char.IsControl(c) ? ' ' : c));
                TryWrite($"{Micros.ToIso(Micros.Bucket(now, Micros.Second))} {level}: {line}{more}");
            }
        }
    }

    private void TryWrite(string line)
    {
        try
        {
            target.WriteLine(line);
        }
        catch (IOException)
        {
            // The log may be on the very disk that is full, and the data matters more.
        }
    }

    private sealed record Recent(long Since)
    {
        public HashSet<string> Faults { get; } = [];

        public int Count { get; set; }
    }
}
