namespace SciTS.Stack.Tests;

public sealed class SystemdTests
{
    [Fact]
    public async Task Systemd_finds_no_fault_in_the_units_and_each_program_that_they_start_is_built()
    {
        using var folder = new TempFolder();
        string[] units = [.. Directory.GetFiles(Repository.PathOf("deploy/systemd"), "*.service").Select(unit => folder.Write(
            Path.GetFileName(unit),
            File.ReadAllText(unit)
                .Replace("/usr/local/bin/scits-", $"{NativePrograms.Folder}/scits-", StringComparison.Ordinal)
                .Replace("/usr/local/bin/scits ", $"{Repository.PathOf("scits")} ", StringComparison.Ordinal)))];

        Finished verified = await Shell.RunAsync("systemd-analyze", ["verify", .. units]);

        // An unknown key is only a warning, and the machine's own units may have faults too.
        Assert.NotEmpty(units);
        Assert.DoesNotContain("scits", verified.Expect(0).Errors, StringComparison.Ordinal);
    }

    [Fact]
    public void The_gateway_config_is_valid_and_spools_where_the_unit_may_write()
    {
        string unit = File.ReadAllText(Repository.PathOf("deploy/systemd/scits-gateway.service"));
        string config = Repository.PathOf("deploy/systemd/gateway.xml");
        string spool = GatewayConfigs.Read(config, new() { ["DATABASE_URL"] = "postgres://scits@db/scits" }).Spool.Folder;

        Assert.Contains(
            $"\nStateDirectory={Path.GetRelativePath("/var/lib", Path.GetDirectoryName(spool)!)}\n",
            unit,
            StringComparison.Ordinal);
    }
}
