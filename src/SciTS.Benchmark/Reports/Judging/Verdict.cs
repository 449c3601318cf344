namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Which database to take, in words.</summary>
public sealed class Verdict
{
    private const string HowToCompare =
        "To compare databases: scits run workloads/compare.xml "
        + "--db clickhouse --db influxdb --db timescale --db postgres --db duckdb";

    private readonly Comparison comparison;

    internal Verdict(Comparison comparison)
    {
        this.comparison = comparison;
        Contender[] competitors = [.. comparison.Competitors];
        Contender[] sound = Array.FindAll(competitors, IsSound);
        IsComparison = competitors.Length > 1;
        (Headline, Addition) = (competitors, sound) switch
        {
            ([], _) => ("No database was measured: null discards every row.", HowToCompare),
            ([Contender only], _) => ($"Only {only} was measured, so there is nothing to choose between.", HowToCompare),
            (_, []) => ("There is no verdict, since no database finished without a fault.", null),
            (_, [Contender last]) =>
                ($"Only {last} has verified results and no fault, so it wins unopposed.", EmbeddedNote([last], sound)),
            _ => Advise(sound),
        };
    }

    public bool IsComparison { get; }

    public string Headline { get; }

    /// <summary>The best server where an embedded database wins, or how to get a comparison.</summary>
    public string? Addition { get; }

    public IEnumerable<string> Caveats => Judging.Caveats.Of(comparison);

    /// <summary>A line for each workload: its best database, and the leading figures.</summary>
    public IEnumerable<string> Outcomes => comparison.Contests.Select(Describe);

    private static string Describe(Contest contest)
    {
        List<string> details = [contest.Outcome];
        foreach (Score leader in contest.Leaders)
        {
            details.Add(contest.Outcome == leader.Contender.Label ? $"{leader}" : $"{leader.Contender} {leader}");
        }

        if (contest.BestServers.Any())
        {
            details.Add($"best server: {Phrases.List(contest.BestServers, "or")}");
        }

        IEnumerable<Score> flawed = contest.Scores.Where(score => score is { Flaw: not null, Contender.Competes: true });
        details.AddRange(flawed.Select(score => $"{score.Contender}: {score.Flaw}"));
        return $"{contest.Title} -> {string.Join("; ", details)}";
    }

    private bool IsSound(Contender contender) =>
        contender.Fault is null && comparison.ScoresOf(contender).Any(score => score.Counts);

    private (string, string?) Advise(Contender[] sound)
    {
        var advice = new Advice(comparison.Contests, sound);
        return (char.ToUpperInvariant(advice.Sentence[0]) + advice.Sentence[1..], EmbeddedNote(advice.Named, sound));
    }

    private string? EmbeddedNote(IEnumerable<Contender> named, Contender[] sound)
    {
        Contender[] servers = Array.FindAll(sound, each => !each.IsEmbedded);
        string alternative = servers switch
        {
            [] => "",
            [Contender only] => $" If you need a server, take {only}.",
            _ => $" If you need a server, {new Advice(comparison.Contests, servers).Sentence}",
        };
        return named.FirstOrDefault(each => each.IsEmbedded) is Contender embedded
            ? $"{embedded.Run.Database} is embedded: it runs inside one program, with no network between.{alternative}"
            : null;
    }
}
