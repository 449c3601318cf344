namespace SciTS.Databases.Tests;

public sealed class ConnectTimeoutTests
{
    private static readonly string[] Schemes = TestDatabases.Names(test => test.IsServer && !test.IsCluster);

    /// <summary>All at once, so that the five seconds pass only once.</summary>
    [Fact]
    public async Task A_server_that_accepts_but_never_answers_is_given_up_as_busy_and_its_address_is_not_blamed()
    {
        using var silent = new CannedServer("");

        await Task.WhenAll(Schemes.Select(scheme =>
            AssertFailsAsync(DatabaseFault.Unavailable, "did not answer within 5 s; it may be busy", InspectAsync(
                $"{scheme}://u:p@127.0.0.1:{silent.Port}"))));
    }
}
