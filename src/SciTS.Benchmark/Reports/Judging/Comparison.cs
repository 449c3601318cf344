namespace SciTS.Benchmark.Reports.Judging;

/// <summary>Every run in some results, joined on the challenges that they share.</summary>
internal sealed class Comparison
{
    public Comparison(IReadOnlyList<ResultsFile> files)
    {
        Files = files;
        Contenders = Contender.AllOf(files);
        Contests =
        [
            .. Contenders.SelectMany(Entries.Of).GroupBy(entry => entry.Challenge)
                .Select(entries => new Contest(entries.Key, entries)).OrderBy(contest => contest.Challenge.Area),
        ];
    }

    public IReadOnlyList<ResultsFile> Files { get; }

    public IReadOnlyList<Contender> Contenders { get; }

    public IReadOnlyList<Contest> Contests { get; }

    public IEnumerable<Contender> Competitors => Contenders.Where(contender => contender.Competes);

    public IEnumerable<Entry> EntriesOf(Contender contender) => Contests.Select(contest => contest.Of(contender)).OfType<Entry>();
}
