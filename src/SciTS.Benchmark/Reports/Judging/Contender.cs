using SciTS.Benchmark.Results;

namespace SciTS.Benchmark.Reports.Judging;

/// <summary>One database's run, under a label that no other in the report has.</summary>
internal sealed class Contender(string label, RunResult run, ResultsFile file)
{
    public string Label => label;

    public RunResult Run => run;

    public ResultsFile File => file;

    public bool Competes => run.Hosting != Hosting.Discard;

    public bool IsEmbedded => run.Hosting == Hosting.Embedded;

    /// <summary>Why nobody should be told to take it, however fast its other steps were.</summary>
    public string? Fault
    {
        get
        {
            if (run.WrongAnswers().Any())
            {
                return "gave a wrong answer";
            }

            bool hadFailures = run.Errors().Any() || run.Steps.Any(step => step.Failed > 0);
            return hadFailures ? "had failures" : null;
        }
    }

    public static Contender[] AllOf(IEnumerable<ResultsFile> files)
    {
        Contender[] all = [.. files.SelectMany(file => file.Results.Runs.Select(run => new Contender(run.Database, run, file)))];
        return [.. all.Select(one => one.DistinctAmong(Array.FindAll(all, other => other.Label == one.Label)))];
    }

    public override string ToString() => label;

    private Contender DistinctAmong(Contender[] namesakes)
    {
        Func<Contender, string>[] marks =
        [
            each => each.Run.ServerVersion,
            each => $"({each.File.Name})",
            each => $"#{Array.IndexOf(namesakes, each) + 1}",
        ];
        Func<Contender, string> telling = marks.First(mark => namesakes.DistinctBy(mark).Count() == namesakes.Length);
        return namesakes.Length == 1 ? this : new Contender($"{label} {telling(this)}", run, file);
    }
}
