using SciTS.Cli.Serving;
using SciTS.Gateway.Hosting;

namespace SciTS.Gateway.Tests;

[Trait("Suite", "Fast")]
public sealed class ConfigTests : IDisposable
{
    private readonly TempFolder folder = new();

    public void Dispose() => folder.Dispose();

    [Fact]
    public void The_shipped_example_is_valid_and_its_paths_start_at_the_file()
    {
        GatewayConfig config = GatewayService.ReadConfig(Repository.PathOf("deploy/gateway.xml"));
        Assert.Equal(new SpoolConfig(Repository.PathOf("deploy/spool"), 10_000_000_000), config.Spool);
        Assert.Equal(
            ("plant", "duckdb", "127.0.0.1:9480"),
            (config.Sources[0].Name, config.Databases[0].Name, config.Http!.Listen.ToString()));
    }

    [Theory]
    [InlineData("1.5gb", 1_500_000_000)]
    [InlineData("2 MiB", 2_097_152)]
    public void Sizes_have_units(string size, long bytes) =>
        Assert.Equal(
            bytes,
            Read($"<gateway><spool maxsize='{size}'/><glances name='h'/><database url='duckdb:x'/></gateway>").Spool.MaxBytes);

    [Fact]
    public void All_mistakes_are_reported_at_once_with_their_lines_and_without_secrets()
    {
        IReadOnlyList<string> mistakes = Assert.Throws<BadInputException>(() => Read("""
            <Gateway Name="a/b">
              <Spool MaxSize="10"/>
              <Glances Name="host" Intervall="1s"/>
              <Glances Name="host"/>
              <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:4840" Security="Nome"><Browse Path="Objects"/></OpcUa>
              <Database Url="postgre://me:hunter2@host/db" Retention="30"/>
              <Database Url="null"/>
              <Database/>
              <Http Listen="0.0.0.0:9480"/>
            </Gateway>
            """)).Mistakes;

        string[] expected =
        [
            ":1: Name=", ":2: MaxSize=", ":3: this <Glances> takes no Intervall. Did you mean Interval?",
            ":4: the one on line 3", ":5: Security=", ":6: Url: Unknown database", ":6: Retention=", ":7: Url:",
            ":8: <Database> needs Url", ":9: Listen=\"0.0.0.0:9480\": Beyond loopback",
        ];
        Assert.Equal(expected, mistakes, (part, mistake) => mistake.Contains(part) || part.Contains(mistake));
        Assert.DoesNotContain(mistakes, mistake => mistake.Contains("hunter2"));
    }

    [Theory]
    [InlineData("", "needs from 1 to 16 of <Database>, and has 0")]
    [InlineData("<Database Url='duckdb:a'/><Database Url='duckdb:b'/>", "Give each its own Name")]
    [InlineData("<Database Url='duckdb:a' Name='x'/><Database Url='duckdb:a' Name='y'/>", "x and y are both")]
    [InlineData("<Database Url='duckdb:a'/><Http Listen='9480'/>", "an IP address and a port")]
    [InlineData("<Database Url='duckdb:a'/><Http Token='short'/>", "Token: Use at least 16")]
    public void A_config_that_cannot_work_says_why(string elements, string expected) =>
        Assert.Contains(
            expected, Assert.Throws<BadInputException>(() => Read($"<Gateway><Glances Name='h'/>{elements}</Gateway>")).Message);

    private GatewayConfig Read(string text) => GatewayService.ReadConfig(folder.Write("gateway.xml", text));
}
