namespace SciTS.Core;

/// <summary>
/// The record by which an import tells the gateways of its period. They may still hold rows of that period in their spools,
/// and must then look which of them the import has stored.
/// </summary>
/// <param name="RenewedAt">When the import last said that it is running. Null once it has ended.</param>
public sealed record ImportNotice(long From, long To, long? RenewedAt)
{
    public const string Kind = "import-notice";

    /// <summary>An import that has not renewed its notice for this long was killed.</summary>
    public const long Life = Micros.Minute;

    public bool IsRunningAt(long time) => RenewedAt is long renewed && Math.Abs(time - renewed) < Life;
}
