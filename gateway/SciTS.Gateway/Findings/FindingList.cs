using Microsoft.Extensions.Logging;

namespace SciTS.Gateway.Findings;

/// <summary>
/// What one part of the gateway knows to be wrong. Raising a finding here is all that the part must do: it is logged, and
/// shown by /healthz and the page. Any thread may call, as often as it likes.
/// </summary>
/// <param name="where">Such as "spool", "source plant" or "database main".</param>
public sealed class FindingList(string where, ILogger log, TimeProvider clock)
{
    /// <summary>How long a thing that happened stays in view, so that a monitor that asks now and then sees it.</summary>
    public static readonly TimeSpan Memory = TimeSpan.FromMinutes(5);

    private readonly Dictionary<string, Standing> byKind = [];

    /// <summary>For a state: it stands until it is cleared. Raising it again changes its text, and keeps its start.</summary>
    public void Raise(string kind, Level level, string what) => Put(new Finding(level, where, kind, what), reportedAt: null);

    /// <summary>For a thing that happened: it stands until <see cref="Memory"/> after its last report.</summary>
    public void Report(string kind, Level level, string what) => Put(new Finding(level, where, kind, what), clock.GetTimestamp());

    /// <param name="news">Logged only if the finding stood.</param>
    public void Clear(string kind, string? news = null)
    {
        bool stood;
        lock (byKind)
        {
            stood = byKind.Remove(kind);
        }

        if (stood && news is not null)
        {
            log.LogInformation("{News}", news);
        }
    }

    public Finding[] Current()
    {
        lock (byKind)
        {
            return [.. byKind.Values.Where(IsCurrent).Select(standing => standing.Finding)];
        }
    }

    private void Put(Finding finding, long? reportedAt)
    {
        Finding? earlier;
        lock (byKind)
        {
            earlier = byKind.TryGetValue(finding.Kind, out Standing? standing) && IsCurrent(standing) ? standing.Finding : null;
            long since = earlier?.Since ?? clock.Now();
            byKind[finding.Kind] = new Standing(finding with { Since = since, IsLogged = true }, reportedAt);
        }

        // A state's text may count along, but each thing that happens is news.
        bool isNews = earlier?.Level != finding.Level || (reportedAt is not null && earlier.What != finding.What);
        if (isNews)
        {
            log.Log(finding.IsFault ? LogLevel.Error : LogLevel.Warning, "{What}", finding.What);
        }
    }

    private bool IsCurrent(Standing standing) => standing.ReportedAt is not long time || clock.GetElapsedTime(time) < Memory;

    private sealed record Standing(Finding Finding, long? ReportedAt);
}
