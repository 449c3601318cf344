using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>One challenge, and everyone who faced it.</summary>
internal sealed class Contest
{
    public Contest(Challenge challenge, IEnumerable<Entry> entries)
    {
        Challenge = challenge;
        Entries = [.. entries];
        Entry[] ranked = [.. Entries.Where(entry => entry.Counts).OrderBy(entry => challenge.Metric.HigherIsBetter ? -entry.Value : entry.Value)];
        Leaders = [.. ranked.Where(entry => entry.Interval is null || ranked[0].Interval is null || !entry.IsWorseThan(ranked[0]))];
    }

    public Challenge Challenge { get; }

    public IReadOnlyList<Entry> Entries { get; }

    /// <summary>The best figure, then those that cannot be told from it: their intervals overlap, or one is missing.</summary>
    public IReadOnlyList<Entry> Leaders { get; }

    public bool HasRivals => Entries.Count(entry => entry.Contender.Competes) > 1;

    public string Title => Challenge.Title + (Challenge.Cache == CacheState.Cold ? ", cold" : "");

    public string Outcome => Leaders switch
    {
        [] => "none verified",
        _ when !HasRivals => "no rival",
        [Entry winner] => winner.Contender.Label,
        _ => "too close to call",
    };

    /// <summary>The leading servers, where only embedded databases lead.</summary>
    public IEnumerable<Contender> BestServers => Leaders.All(leader => leader.Contender.IsEmbedded)
        ? Among(contender => !contender.IsEmbedded).Leaders.Select(leader => leader.Contender)
        : [];

    public Entry? Of(Contender contender) => Entries.FirstOrDefault(entry => entry.Contender == contender);

    /// <summary>1 for the best figure, and 0.5 for one that is twice as bad.</summary>
    public double ShareOfBest(Entry entry) =>
        (Challenge.Metric.HigherIsBetter ? entry.Value / Leaders[0].Value : Leaders[0].Value / entry.Value)!.Value;

    public Contest Among(Func<Contender, bool> admitted) => new(Challenge, Entries.Where(entry => admitted(entry.Contender)));
}
