using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>One case, and everyone who faced it.</summary>
internal sealed class Contest
{
    public Contest(BenchmarkCase benchmarkCase, IEnumerable<Score> scores)
    {
        Case = benchmarkCase;
        Scores = [.. scores];
        int sign = benchmarkCase.Metric.HigherIsBetter ? -1 : 1;
        Score[] ranked = [.. Scores.Where(score => score.Counts).OrderBy(score => sign * score.Value)];
        Leaders = [.. ranked.Where(score => CannotBeToldFrom(ranked[0], score))];
    }

    public BenchmarkCase Case { get; }

    public IReadOnlyList<Score> Scores { get; }

    /// <summary>The best figure, then those that cannot be told from it: their intervals overlap, or one is missing.</summary>
    public IReadOnlyList<Score> Leaders { get; }

    public bool HasRivals => Scores.Count(score => score.Contender.Competes) > 1;

    public string Title => Case.Title + (Case.Cache == CacheState.Cold ? ", cold" : "");

    public string Outcome => Leaders switch
    {
        [] => "none verified",
        _ when !HasRivals => "no rival",
        [Score winner] => winner.Contender.Label,
        _ => "too close to call",
    };

    /// <summary>The leading servers, where only embedded databases lead.</summary>
    public IEnumerable<Contender> BestServers => Leaders.All(leader => leader.Contender.IsEmbedded)
        ? Among(contender => !contender.IsEmbedded).Leaders.Select(leader => leader.Contender)
        : [];

    public Score? Of(Contender contender) => Scores.FirstOrDefault(score => score.Contender == contender);

    /// <summary>1 for the best figure, and 0.5 for one that is twice as bad.</summary>
    public double ShareOfBest(Score score) =>
        (Case.Metric.HigherIsBetter ? score.Value / Leaders[0].Value : Leaders[0].Value / score.Value)!.Value;

    public Contest Among(Func<Contender, bool> admitted) => new(Case, Scores.Where(score => admitted(score.Contender)));

    private static bool CannotBeToldFrom(Score best, Score score) =>
        score.Interval is null || best.Interval is null || !score.IsWorseThan(best);
}
