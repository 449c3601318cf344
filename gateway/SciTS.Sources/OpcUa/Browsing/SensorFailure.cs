namespace SciTS.Sources.OpcUa;

/// <summary>A sensor, or a path, that cannot be read.</summary>
internal sealed record SensorFailure(string Subject, string Reason)
{
    private const int Shown = 3;

    /// <summary>A few sentences, however many failures there are.</summary>
    public static string Summarize(IEnumerable<SensorFailure> failures) =>
        string.Join(' ', failures.GroupBy(failure => failure.Reason, failure => failure.Subject).Take(Shown)
            .Select(same => $"{FirstOf([.. same])}: {same.Key}"));

    private static string FirstOf(string[] subjects) =>
        string.Join(", ", subjects.Take(Shown)) + (subjects.Length > Shown ? $" and {subjects.Length - Shown} more" : "");
}
