using SciTS.Archive.Retention;
using SciTS.Gateway.Delivery;
using static System.FormattableString;

namespace SciTS.Gateway.Upkeep;

/// <summary>Tells the log what retention did, and --check what it would do.</summary>
internal static class RetentionText
{
    public static string Of(Removal removal)
    {
        string rows = Invariant($"{Count(removal.Samples, "sample")} and {Count(removal.Events, "event")}");
        string summaries = removal.SummariesBefore is long time ? $", and the summaries from before {Micros.ToIso(time)}" : "";
        return $"{rows} from before {Micros.ToIso(removal.RawBefore)}{summaries}";
    }

    /// <summary>It fails if retention could not run.</summary>
    public static async Task<string> PreviewAsync(DatabaseConfig config, RetentionPolicy policy, CancellationToken cancel)
    {
        try
        {
            Removal? removal =
                await config.Deadline.GetAsync(token => policy.PreviewAsync(config.Database, Micros.Now, token), cancel);
            return removal is null
                ? "Retention would remove nothing, since no rows are stored yet."
                : $"Retention would remove {Of(removal)}, except for each sensor's standing value.";
        }
        catch (DatabaseException error) when (Deadline.WasMissed(error))
        {
            return "The rows that retention would remove could not be counted within its Timeout.";
        }
    }

    private static string Count(long count, string noun) => Invariant($"{count:N0} {noun}{(count == 1 ? "" : "s")}");
}
