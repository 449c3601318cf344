using System.Globalization;
using SciTS.Testing.Chaos;

namespace SciTS.Bench;

internal static class ChaosBench
{
    private const int LeastFaults = 2_000;

    /// <summary>SCITS_CHAOS_SEED chooses other faults, and SCITS_CHAOS_FAULTS their number.</summary>
    public static async Task RunAsync(Scoreboard scoreboard)
    {
        int seed = Setting("SCITS_CHAOS_SEED", 1);
        ChaosOutcome outcome = await ChaosRun.RunAsync(seed, sourceCount: 24, Setting("SCITS_CHAOS_FAULTS", LeastFaults));
        string story = Repository.PathOf("build/chaos.log");
        IEnumerable<string> offences =
            outcome.Audits.SelectMany(each => each.Value.Offences.Select(text => $"{each.Key}: {text}"));
        await File.WriteAllLinesAsync(story, [.. offences, .. outcome.Faults, outcome.Log]);

        scoreboard.AtLeast(LeastFaults, "faults", outcome.Faults.Length, $"listed with the gateway's log in {story}");
        foreach ((string database, ChaosAudit audit) in outcome.Audits)
        {
            string counts = $"{audit.Values:N0} values stored, and {audit.InGaps:N0} in {audit.Gaps:N0} gaps";
            scoreboard.AtMost(0, $"{database}: duplicates, or values outside a gap", audit.Offences.Count, counts);
            double excess = (double)audit.WidestExcess / Micros.Second;
            scoreboard.AtMost(5, $"{database}: s by which a gap exceeds its hole", excess, audit.WidestGap);
        }
    }

    private static int Setting(string variable, int usual) =>
        Environment.GetEnvironmentVariable(variable) is string text ? int.Parse(text, CultureInfo.InvariantCulture) : usual;
}
