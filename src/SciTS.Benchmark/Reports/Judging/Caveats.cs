namespace SciTS.Benchmark.Reports.Judging;

/// <summary>What a reader must know before trusting the verdict.</summary>
internal static class Caveats
{
    public static IEnumerable<string> Of(Comparison comparison)
    {
        Contender[] competitors = [.. comparison.Competitors];
        string?[] caveats =
        [
            .. competitors.Where(each => each.Fault is not null)
                .Select(each => $"{each} {each.Fault}, so it is not recommended."),
            Interruption(comparison),
            Durability(competitors),
            Mismatches(comparison),
            StepWarnings(competitors),
            .. RunWarnings(comparison),
            Machines(comparison),
        ];
        return caveats.OfType<string>();
    }

    private static string? Interruption(Comparison comparison) =>
        comparison.Files.Any(file => file.Results.Interrupted) ? "A run was interrupted, so its last steps are missing." : null;

    private static string? Machines(Comparison comparison)
    {
        int machines = comparison.Files.DistinctBy(file => (file.Results.Machine.Processor, file.Results.Machine.Cores)).Count();
        return machines > 1 ? "The clients ran on different machines, which may explain a difference." : null;
    }

    private static string FateOfWrites(IGrouping<bool?, Contender> sameDurability) => sameDurability.Key switch
    {
        true => $"is safe in {Phrases.List(sameDurability)}",
        false => $"can be lost in {Phrases.List(sameDurability)}",
        null => $"has an unknown fate in {Phrases.List(sameDurability)}",
    };

    private static string? Durability(Contender[] competitors)
    {
        string[] groups =
            [.. competitors.GroupBy(each => each.Run.Durable).OrderByDescending(group => group.Key).Select(FateOfWrites)];
        string fates = string.Join("; it ", groups);
        return groups.Length > 1
            ? $"Durability differs, so comparing writes is unfair: in a power cut, an acknowledged write {fates}."
            : null;
    }

    /// <summary>The last of each kind, which in a sweep is that of the largest size that has one.</summary>
    private static IEnumerable<string> RunWarnings(Comparison comparison) =>
        from file in comparison.Files
        from doubt in file.Results.Warnings
        group (doubt.Text, File: file) by doubt.Kind into kind
        let last = kind.Last()
        select comparison.Files.Count == 1 ? last.Text : $"{last.Text} {Origin(last.File, others: kind.Count() - 1)}";

    private static string Origin(ResultsFile file, int others) => others == 0
        ? $"This concerns {file.Title}."
        : $"This concerns {file.Title}. The report lists {Phrases.Count(others, "more such warning")}.";

    private static bool HasWarnings(Contender contender) =>
        contender.Runs.SelectMany(run => run.Steps).Any(step => step.Warnings.Count > 0);

    private static string? StepWarnings(Contender[] competitors) =>
        Array.FindAll(competitors, HasWarnings) is [_, ..] warned
            ? $"Some steps of {Phrases.List(warned)} have warnings, which may put their figures in doubt."
            : null;

    private static string? Mismatches(Comparison comparison)
    {
        string[] differences =
        [
            .. comparison.Contests.Select(contest => contest.Case).GroupBy(benchmarkCase => benchmarkCase.Title)
                .SelectMany(namesakes => namesakes.SelectMany(namesakes.First().DifferencesFrom)).Distinct(),
        ];
        return differences is []
            ? null
            : $"Some steps differ in their {Phrases.List(differences)}, so they are listed apart and not compared.";
    }
}
