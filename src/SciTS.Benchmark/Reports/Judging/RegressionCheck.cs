namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Holds each database's later runs against its run in the first results.</summary>
public sealed class RegressionCheck
{
    private readonly Comparison comparison;
    private readonly double percent;
    private readonly List<string> regressions = [];
    private readonly List<string> skipped = [];

    internal RegressionCheck(Comparison comparison, double percent)
    {
        this.comparison = comparison;
        this.percent = percent;
        foreach (ResultsFile later in comparison.Files.Skip(1))
        {
            Check(comparison.Files[0], later);
        }
    }

    public int Compared { get; private set; }

    public IReadOnlyList<string> Regressions => regressions;

    /// <summary>What the baseline has and the check could not judge.</summary>
    public IReadOnlyList<string> Skipped => skipped;

    private void Check(ResultsFile baseline, ResultsFile later)
    {
        (int comparedBefore, int skippedBefore) = (Compared, skipped.Count);
        List<Contender> unpaired = [.. comparison.Competitors.Where(each => each.File == later)];
        foreach (Contender before in comparison.Competitors.Where(each => each.File == baseline))
        {
            if (unpaired.Find(each => each.Run.Database == before.Run.Database) is Contender after)
            {
                unpaired.Remove(after);
                Check(before, after);
            }
            else if (later.Results.Interrupted)
            {
                regressions.Add($"{before}: missing, since {later.Name} was interrupted.");
            }
            else
            {
                skipped.Add($"{before}: {later.Name} has no run of it.");
            }
        }

        if (Compared == comparedBefore)
        {
            throw new BadInputException(
            [
                $"--fail-on-regression: nothing in {later.Name} can be compared with the baseline {baseline.Name}. "
                    + "Run the same workload on the same database.",
                .. skipped.Skip(skippedBefore),
            ]);
        }
    }

    private void Check(Contender before, Contender after)
    {
        Score[] current = [.. comparison.ScoresOf(after)];
        bool endedEarly = after.Fault is not null || after.File.Results.Interrupted;
        foreach (Score was in comparison.ScoresOf(before))
        {
            Score? now = Array.Find(current, score => score.Case.Title == was.Case.Title);
            BenchmarkCase asked = now?.Case
                ?? was.Case with { Data = after.File.Results.Workload.Data, Order = after.File.Results.Workload.SortOrder };
            string place = $"{after}, {was.Case.Title}";
            if (was.Flaw is not null || asked != was.Case)
            {
                skipped.Add(was.Flaw is null
                    ? $"{place}: not the same {Phrases.List(asked.DifferencesFrom(was.Case))}."
                    : $"{place}: {was.Flaw} in the baseline.");
                continue;
            }

            // Steps that are all missing from a sound run mean another workload, not a worse database.
            if (now is not null || endedEarly)
            {
                Compared++;
            }

            if (Worsening(was, now) is string worsening)
            {
                regressions.Add($"{place}: {worsening}.");
            }
        }

        if (after.Fault is not null && before.Fault is null)
        {
            regressions.Add($"{after} {after.Fault}.");
        }
    }

    private string? Worsening(Score was, Score? now) => now switch
    {
        null => "now missing",
        { Flaw: string flaw } => $"was verified, now {flaw}",
        _ when now.IsWorseThan(was, percent / 100) =>
            $"{100 * Math.Abs((now.Value / was.Value)!.Value - 1):0}% worse, from {was} to {now}",
        _ => null,
    };
}
