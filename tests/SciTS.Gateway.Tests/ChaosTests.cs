using SciTS.Testing.Chaos;

namespace SciTS.Gateway.Tests;

/// <summary>The promise from end to end. <c>make bench ONLY=chaos</c> runs the same for much longer.</summary>
public sealed class ChaosTests
{
    [Fact]
    public async Task Every_value_is_stored_once_or_lies_in_a_gap_that_fits_its_hole()
    {
        ChaosOutcome outcome = await ChaosRun.RunAsync(seed: 1, sourceCount: 6, leastFaults: 100);

        foreach ((string database, ChaosAudit audit) in outcome.Audits)
        {
            string story = string.Join('\n', [database, .. audit.Offences.Take(20), audit.WidestGap, .. outcome.Faults]);
            Assert.True(audit is { Offences: [], WidestExcess: <= 5 * Micros.Second }, $"{story}\n{outcome.Log}");
            Assert.True(audit is { Values: > 1_000, InGaps: > 0 }, $"{audit} shows too little to mean anything.");
        }
    }
}
