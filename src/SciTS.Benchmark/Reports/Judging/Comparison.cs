namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Every run in some results, joined on the cases that they share.</summary>
internal sealed class Comparison
{
    public Comparison(IReadOnlyList<ResultsFile> files)
    {
        Files = files;
        Contenders = Contender.AllOf(files);
        Contests =
        [
            .. Contenders.SelectMany(Scores.Of).GroupBy(score => score.Case)
                .Select(scores => new Contest(scores.Key, scores)).OrderBy(contest => contest.Case.Area),
        ];
    }

    public IReadOnlyList<ResultsFile> Files { get; }

    public IReadOnlyList<Contender> Contenders { get; }

    public IReadOnlyList<Contest> Contests { get; }

    public IEnumerable<Contender> Competitors => Contenders.Where(contender => contender.Competes);

    public IEnumerable<Score> ScoresOf(Contender contender) => Contests.Select(contest => contest.Of(contender)).OfType<Score>();
}
