using SciTS.Gateway.Delivery;
using SciTS.Gateway.Health;

namespace SciTS.Gateway.Tests;

public sealed class NameClaimTests : DeliveryTest
{
    [Fact]
    public async Task A_second_gateway_of_the_same_name_is_refused_by_each_database_even_with_a_copy_of_the_spool()
    {
        await SpoolForAsync(0.2);
        Databases.Keys.ToList().ForEach(name => CopySpool("spool", name));
        await using HostedGateway first = Start();
        await first.StoreForAsync(0.2);

        await Task.WhenAll(ConfigsOf(Databases).Select(async database =>
        {
            await using HostedGateway second = Start([database], spool: database.Name, forget: [.. Databases.Keys]);
            NameTakenException refusal = await Assert.ThrowsAsync<NameTakenException>(() => second.Running);
            Assert.Contains($"Another gateway named test is storing in {database.Database.Address}", refusal.Message);
            Assert.Contains(Folder.PathOf("spool"), refusal.Message);
        }));
        long until = Micros.Now;
        await first.StoreForAsync(0.2);
        await first.StopAsync();

        await AssertPromiseAsync(until);
    }

    [Fact]
    public async Task A_gateway_that_died_locks_out_neither_its_restart_nor_its_replacement()
    {
        await RunForAsync(0.2);
        await UndoSignOffAsync();
        await using (HostedGateway restarted = Start())
        {
            await restarted.StoreForAsync(0.2);
            Assert.DoesNotContain("signed off", restarted.Log);
            Assert.DoesNotContain((await restarted.StopAsync()).Findings, finding => finding.Where.StartsWith('d'));
        }

        await UndoSignOffAsync();
        await using HostedGateway replacement = Start(spool: "elsewhere");
        await replacement.UntilAsync(
            () => replacement.Status.Databases.All(database => database.Problem?.Contains("not signed off") is true));
        Assert.False(replacement.Status.Healthy);
        long until = Micros.Now;
        await replacement.StoreForAsync(0.2);
        await replacement.UntilAsync(() => replacement.CountFindings("missing-periods") == 0);
        GatewayStatus status = await replacement.StopAsync();

        await AssertPromiseAsync(until);
        Assert.Equal(Databases.Count, status.Findings.Count(finding => finding.Kind == "spool-lost"));
    }

    /// <summary>Leaves the records as a crash does.</summary>
    private Task UndoSignOffAsync() => Task.WhenAll(ConfigsOf(Databases).Select(async config =>
    {
        await using IRecordStore records = await config.Database.OpenRecordsAsync(default);
        Dictionary<string, NameHolder> holders = await records.ReadJsonAsync<NameHolder>("gateway", default);
        await records.PutJsonAsync("gateway", "test", holders["test"] with { HasStopped = false }, default);
    }));
}
