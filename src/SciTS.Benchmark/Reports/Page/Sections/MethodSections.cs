using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Reports.Judging;
using SciTS.Benchmark.Results;
using SciTS.Configuration.Text;

namespace SciTS.Benchmark.Reports.Page.Sections;

/// <summary>All that it takes to judge the figures, or to repeat them.</summary>
internal static class MethodSections
{
    public static string Summary(Comparison comparison) => comparison.Sources switch
    {
        [{ Files: [{ Results: var only }] }] =>
            $"{Phrases.Size(only.Workload.Data)} · {Phrases.Count(only.Machine.Cores, "core")} · {Started(only)}",
        [{ Files: var parts }] => $"{parts.Count} data sets · {Started(parts[0].Results)}",
        _ => $"{comparison.Sources.Count} runs joined",
    };

    /// <summary>No section if nothing is amiss.</summary>
    public static IEnumerable<ReportSection> Warnings(Comparison comparison)
    {
        string[][] rows = [.. comparison.Contenders.SelectMany(FindingsOf), .. comparison.Files.SelectMany(DoubtsOf)];
        var section = new ReportSection(
            "Warnings and failures", "A step that failed, or was not verified, wins nothing and is in no chart.")
        {
            Tables = [new ReportTable("", ["Database", "Step", "What happened"], rows, Prose: true)],
        };
        return rows is [] ? [] : [section];
    }

    public static ReportSection Method(Comparison comparison) => new(
        "Method",
        "In each round, each database in turn gets the same rows and the same queries. "
            + "Stored rows and answers are checked against the data set, outside the timer. "
            + "A figure of the scoreboard is the geometric mean of its rounds, and its interval comes from their spread. "
            + "Box plots, curves and the other tables show each step's middle round.")
    {
        Tables = [Databases(comparison.Contenders), Runs(comparison.Files)],
        Listings =
        [
            .. comparison.Contests.Select(QueryTexts)
                .Prepend(Texts("Tables (DDL)", comparison.Contenders.Select(contender => (contender, contender.Run.Ddl))))
                .Where(listing => listing.Passages.Count > 0),
        ],
    };

    private static IEnumerable<string[]> FindingsOf(Contender contender)
    {
        List<(string Place, string? Text)> findings = [];
        foreach (RunResult run in contender.Runs)
        {
            string round = contender.Rounds.Count > 1 ? $", round {run.Round}" : "";
            foreach (StepResult step in run.Steps)
            {
                string?[] texts = [.. step.Warnings, step.Error, step.WrongAnswer];
                findings.AddRange(texts.Select(text => (step.Label + round, text)));
            }

            findings.Add(($"The table{round}", run.WrongAnswer));
            findings.Add(($"The run{round}", run.Error));
        }

        return findings.Where(each => each.Text is not null).Select(each => new[] { contender.Label, each.Place, each.Text! });
    }

    private static IEnumerable<string[]> DoubtsOf(ResultsFile file) =>
        file.Results.Warnings.Select(doubt => new[] { "All", Phrases.Capitalised(file.Title), doubt.Text });

    private static ReportTable Databases(IReadOnlyList<Contender> contenders) => SideBySide(
        "Databases",
        contenders.Select(contender => (contender.Label, SummaryOf(contender))),
        ("Version", run => run.ServerVersion),
        ("Edition", run => run.Edition ?? ""),
        ("Address", run => run.Address),
        ("A write survives a power cut", run => run.Durable switch { true => "yes", false => "no", null => "unknown" }),
        ("Durability settings", run => string.Join('\n', run.DurabilitySettings.Select(each => $"{each.Key} = {each.Value}"))),
        ("Size on disk", run => run.Storage is null ? "" : Describe(run.Storage)),
        ("Notes", run => string.Join("\n\n", run.Notes)));

    private static RunResult SummaryOf(Contender contender) => contender.Run with
    {
        Storage = contender.Runs.Select(run => run.Storage).MaxBy(storage => storage?.Rows),
        Notes = [.. contender.Runs.SelectMany(run => run.Notes).Distinct()],
    };

    private static ReportTable Runs(IReadOnlyList<ResultsFile> files) => SideBySide(
        "Workload and client machine",
        files.Select(file => (file.Name, file.Results)),
        ("Workload", results => results.Workload.Name),
        ("Started", results => Started(results) + (results.Interrupted ? ", interrupted" : "")),
        ("Rounds", results => $"{results.Workload.Rounds}"),
        ("Data set", results => Describe(results.Workload.Data)),
        ("Sort order", results => results.Workload.SortOrder == SortOrder.SensorTime ? "sensor, then time" : "time, then sensor"),
        ("Machine", results => Describe(results.Machine)),
        ("Software", results => $"SciTS {results.ScitsVersion}, {results.Machine.Runtime}, {results.Machine.Os}"));

    private static ReportTable SideBySide<T>(
        string title, IEnumerable<(string Name, T Item)> columns, params (string Name, Func<T, string> Of)[] rows)
    {
        string[] header = ["", .. columns.Select(column => column.Name)];
        IEnumerable<IEnumerable<string>> cells =
            rows.Select(row => columns.Select(column => row.Of(column.Item)).Prepend(row.Name));
        return new ReportTable(title, header, cells, Prose: true);
    }

    private static Listing QueryTexts(Contest contest) =>
        Texts(contest.Title, contest.Scores.Select(score => (score.Contender, score.Step?.QueryText)));

    private static Listing Texts(string title, IEnumerable<(Contender Owner, string? Text)> texts)
    {
        IEnumerable<Passage> passages = texts
            .Where(each => !string.IsNullOrEmpty(each.Text))
            .Select(each => new Passage(each.Owner.Label, each.Text!));
        return new Listing(title, [.. passages]);
    }

    private static string Started(BenchmarkResults results) => $"{results.Started.ToUniversalTime():yyyy-MM-dd HH:mm} UTC";

    private static string Describe(StorageResult disk) =>
        $"{Figures.Bytes(disk.Bytes)} for {disk.Rows:N0} rows{(disk.Settled ? "" : ", not settled")}";

    private static string Describe(Machine machine) =>
        $"{machine.Processor}, {Phrases.Count(machine.Cores, "core")}, {Figures.Bytes(machine.MemoryBytes)}";

    private static string Describe(DataSpec data)
    {
        if (data.Recording is RecordingSpec recording)
        {
            return $"{Phrases.Size(data)}, replayed from the {Phrases.Count(recording.Samples, "sample")} of {recording.File}";
        }

        string values = $"{data.Generator} values, seed {data.Seed}, {data.Timestamps} timestamps, {data.LatePercent}% late";
        return $"{Phrases.Size(data)}, one every {Spans.Format(data.PeriodMicros)}; {values.ToLowerInvariant()}";
    }
}
