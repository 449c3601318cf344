namespace SciTS.Gateway.Delivery;

/// <summary>
/// A time for which a database lacks a source's values. It is kept as a record in that database until it is filled or has
/// become a gap, so that neither a restart nor another lost spool makes it forgotten.
/// </summary>
/// <param name="Until">Null stands for the moment when the spool first hears the source.</param>
/// <param name="Cause">A sentence, which becomes the gap's reason.</param>
internal sealed record MissingPeriod(string Gateway, string Source, long From, long? Until, string Cause)
{
    public const string Kind = "missing-period";

    public string Key() => FormattableString.Invariant($"{Gateway} {Source} {From} {Until}");
}
