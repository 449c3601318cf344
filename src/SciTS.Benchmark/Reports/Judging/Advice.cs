namespace SciTS.Benchmark.Reports.Judging;

/// <summary>
/// Boils the contests down to one sentence. An area's best lead most of its contests, and the pick is best in most areas.
/// Where the areas disagree, the pick is whoever stays closest to the best throughout.
/// </summary>
internal sealed class Advice
{
    private const double AllRoundMargin = 0.1;

    private readonly Standing[] areas;

    public Advice(IEnumerable<Contest> contests, IReadOnlyCollection<Contender> candidates)
    {
        areas =
        [
            .. contests.Select(contest => contest.Among(candidates.Contains))
                .Where(contest => contest is { HasRivals: true, Leaders.Count: > 0 })
                .GroupBy(contest => contest.Case.Area).Select(area => new Standing(area.Key, [.. area])),
        ];
        (Named, Sentence) = Decide(candidates);
    }

    /// <summary>Those that the sentence recommends.</summary>
    public IReadOnlyList<Contender> Named { get; }

    /// <summary>In lower case, to follow other words.</summary>
    public string Sentence { get; }

    private static Contender[] MostFrequent(IEnumerable<Contender> contenders)
    {
        IGrouping<Contender, Contender>[] tallies = [.. contenders.GroupBy(contender => contender)];
        return [.. tallies.Where(tally => tally.Count() == tallies.Max(other => other.Count())).Select(tally => tally.Key)];
    }

    private (Contender[] Named, string Sentence) Decide(IReadOnlyCollection<Contender> candidates)
    {
        Contender[] bestSomewhere = [.. areas.SelectMany(area => area.Best)];
        Contender[] bestMostOften = MostFrequent(bestSomewhere);
        if (bestMostOften is [])
        {
            return ([], "there is no verdict, since no two databases finished the same step on the same data.");
        }

        if (bestMostOften is [Contender pick])
        {
            return ([pick], $"take {pick}: it is {Merits(pick)}{Exceptions([pick])}.");
        }

        if (areas.All(area => bestMostOften.All(area.Best.Contains)))
        {
            return (bestMostOften, $"it is too close to call between {Phrases.List(bestMostOften)}.");
        }

        Contender[] picks = AllRounders(candidates);
        if (picks.Length > 0 && picks.Length < candidates.Count)
        {
            return (picks, $"take {Phrases.List(picks, "or")} as the best all-rounder{Exceptions(picks)}.");
        }

        return (bestSomewhere, $"it depends on what matters most: take {Choices()}.");
    }

    /// <summary>By the geometric mean of their shares of the best figure, among those that have every figure.</summary>
    private Contender[] AllRounders(IEnumerable<Contender> candidates)
    {
        Dictionary<Contender, double> shares = candidates
            .Where(each => areas.SelectMany(area => area.Contests).All(contest => contest.Of(each) is { Counts: true }))
            .ToDictionary(each => each, each => Math.Exp(areas.Average(area => area.MeanLogShare(each))));
        double least = shares.Values.DefaultIfEmpty().Max() * (1 - AllRoundMargin);
        return [.. shares.Keys.Where(each => shares[each] >= least).OrderByDescending(each => shares[each])];
    }

    private string Merits(Contender pick) => string.Join(
        ", and ",
        from area in areas
        where area.Best.Contains(pick)
        orderby area.Best.Length > 1
        group area.Name by area.Best.Length > 1 ? "among the best" : "best" into rank
        select $"{rank.Key} for {Phrases.List(rank)}");

    private string Exceptions(Contender[] picks)
    {
        string[] clauses =
        [
            .. areas.Where(area => !area.Best.Intersect(picks).Any())
                .Select(area => $"{Phrases.List(area.Best)} {(area.Best.Length == 1 ? "is" : "are")} better for {area.Name}"),
        ];
        return clauses is [] ? "" : $", though {Phrases.List(clauses)}";
    }

    private string Choices()
    {
        IEnumerable<string> choices = areas
            .GroupBy(area => Phrases.List(area.Best, "or"), area => area.Name)
            .Select(choice => $"{choice.Key} for {Phrases.List(choice)}");
        return string.Join(", ", choices);
    }

    private sealed record Standing(Area Area, Contest[] Contests)
    {
        public Contender[] Best { get; } =
            MostFrequent(Contests.SelectMany(contest => contest.Leaders).Select(leader => leader.Contender));

        public string Name => Area switch
        {
            Area.Writing => "writing",
            Area.Querying => "queries",
            _ => "disk space",
        };

        public double MeanLogShare(Contender contender) =>
            Contests.Average(contest => Math.Log(contest.ShareOfBest(contest.Of(contender)!)));
    }
}
