namespace SciTS.Sources.OpcUa;

/// <summary>A sensor, or a path, that cannot be read.</summary>
internal sealed record SensorFailure(string Subject, string Reason)
{
    private const int Shown = 3;

    /// <summary>A few sentences, however many failures there are.</summary>
    public static string Summarize(IEnumerable<SensorFailure> failures)
    {
        IGrouping<string, string>[] byReason = [.. failures.GroupBy(failure => failure.Reason, failure => failure.Subject)];
        string shown = string.Join(' ', byReason.Take(Shown).Select(same => $"{FirstOf([.. same])}: {same.Key}"));
        string[] others = [.. byReason.Skip(Shown).SelectMany(same => same)];
        return others is [] ? shown : $"{shown} For other reasons: {FirstOf(others)}.";
    }

    private static string FirstOf(string[] subjects) =>
        string.Join(", ", subjects.Take(Shown)) + (subjects.Length > Shown ? $" and {subjects.Length - Shown} more" : "");
}
