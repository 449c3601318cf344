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
            Doubts(competitors),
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

    private static string? Doubts(Contender[] competitors) =>
        Array.FindAll(competitors, each => each.Run.Steps.Any(step => step.Warnings.Count > 0)) is [_, ..] warned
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
