using CsCheck;
using SciTS.Databases.InfluxDb;
using SciTS.Databases.Postgres;
using SciTS.Databases.Urls;

namespace SciTS.Databases.Tests;

/// <summary>Runs alone, because some tests change the environment.</summary>
[Collection(nameof(UrlTests))]
[CollectionDefinition(nameof(UrlTests), DisableParallelization = true)]
[Trait("Suite", "Fast")]
public sealed class UrlTests
{
    private const string Secret = "zqzq";

    [Fact]
    public void The_names_are_those_of_the_databases() =>
        Assert.All(TestDatabases.Registry.Names, name => Assert.Equal(name, TestDatabases.Resolve(name).Name));

    [Theory]
    [InlineData("ClickHouse://db.example", "clickhouse://db.example:8123/scits")]
    [InlineData("clickhouse+TLS://u:p@db.example/", "clickhouse+tls://u@db.example:8443/scits")]
    [InlineData("clickhouse://[::1]:81/d?Cluster=c", "clickhouse://[::1]:81/d?cluster=c")]
    [InlineData("postgresql://u:p@h/007?sslmode=require", "postgres://u@h:5432/007?sslmode=require")]
    [InlineData(" timescaledb://u:p@h:1/my%20db ", "timescale://u@h:1/my%20db")]
    [InlineData("influxdb://h/b?token=t==&org=me%40example.org", "influxdb://h:8086/b?org=me%40example.org")]
    [InlineData("influxdb://:token@h/b", "influxdb://h:8086/b")]
    [InlineData("DuckDB", "duckdb")]
    [InlineData("NULL", "null")]
    public void The_address_is_the_URL_in_full_but_without_secrets(string url, string address) =>
        Assert.Equal(address, TestDatabases.Resolve(url).Address);

    [Theory]
    [InlineData("p@ss#w/o:rd", "p@ss#w/o:rd")]
    [InlineData("5432/what?", "5432/what?")]
    [InlineData("100%", "100%")]
    [InlineData("a%40b%25+", "a@b%+")]
    public void A_password_may_be_typed_raw(string typed, string password)
    {
        ServerUrl url = ServerUrlParser.Resolve(PostgresAdapter.Scheme, $"postgres://me:{typed}@host/db");

        Assert.Equal(("me", password, "host", "db"), (url.User, url.Password, url.Endpoint.Host, url.Database));
    }

    [Theory]
    [InlineData("clikhouse://u:zqzq@h", "Did you mean clickhouse?")]
    [InlineData("influx", "Did you mean influxdb?")]
    [InlineData("", "starts with one of")]
    [InlineData("zqzq:zqzq@h/db", "starts with one of")]
    [InlineData("postgres:zqzq", "must start with postgres://")]
    [InlineData("postgres+ssl://u:zqzq@h", "postgres+tls://")]
    [InlineData("postgres://u:zqzq", "user:password@host:port/database")]
    [InlineData("postgres://u:zqzq@h:65536", "1 to 65535")]
    [InlineData("postgres://u:zqzq@", "user:password@host")]
    [InlineData("postgres://u:12?zqzq=x@h/db", "%3F")]
    [InlineData("influxdb://u:12?org=zqzq@h/db", "more than one way")]
    [InlineData("postgres://u:zqzq@h/a@b", "more than one way")]
    [InlineData("postgres://u:zqzq%00@h", "control character")]
    [InlineData("postgres://u:zqzq@h?sslmod=require", "'sslmod'. Did you mean sslmode?")]
    [InlineData("postgres://h?sslmode=requir", "Did you mean require?")]
    [InlineData("postgres+tls://h?sslmode=prefer", "verify-full")]
    [InlineData("influxdb://h/db?tokn=zqzq", "Did you mean token?")]
    [InlineData("influxdb://h/db?zqzq==", "unknown option")]
    [InlineData("influxdb://h/db?zqzq", "options are ?name=value")]
    [InlineData("influxdb://h/db?token=a&zqzq=b", "%26")]
    [InlineData("influxdb://h/db?token=zqzq&token=zqzq", "exactly one value")]
    [InlineData("influxdb://h/db?token=zqzq…", "not ASCII")]
    [InlineData("influxdb://zqzq@h/db", "?token=")]
    [InlineData("clickhouse://h?nodes=a:1", "cluster=NAME")]
    [InlineData("clickhouse://h?cluster=c&nodes=a:1,", "host:port,host:port")]
    [InlineData("duckdb:", "duckdb:FILE")]
    [InlineData("duckdb::memory:", "duckdb:FILE")]
    [InlineData("null://h", "just null")]
    public void A_mistake_is_explained_without_its_secret(string url, string advice)
    {
        string message = Assert.Throws<BadInputException>(() => TestDatabases.Resolve(url)).Message;

        Assert.Contains(advice, message);
        Assert.DoesNotContain(Secret, message);
    }

    [Fact]
    public void A_DuckDB_path_starts_at_the_base_folder()
    {
        string folder = Path.Combine(Path.GetTempPath(), "base");

        Assert.Equal($"duckdb:{Path.Combine(folder, "a b.db")}", TestDatabases.Resolve("duckdb:a b.db", folder).Address);
        Assert.Equal($"duckdb:{Path.GetFullPath("a.db")}", TestDatabases.Resolve("duckdb:a.db").Address);
        Assert.Equal($"duckdb:{folder}", TestDatabases.Resolve($"duckdb://{folder}", "elsewhere").Address);
    }

    [Fact]
    public void A_bare_name_takes_its_variable_and_else_the_local_stack()
    {
        const string Variable = "SCITS_TIMESCALE_URL";
        string? original = Environment.GetEnvironmentVariable(Variable);
        try
        {
            Assert.Equal("timescale://scits@127.0.0.1:6432/scits", AddressWith(null));
            Assert.Equal("timescale://u@h:1/d", AddressWith("timescale://u:p@h:1/d"));
            Assert.StartsWith(Variable, Assert.Throws<BadInputException>(() => AddressWith("duckdb")).Message);
        }
        finally
        {
            Environment.SetEnvironmentVariable(Variable, original);
        }

        static string AddressWith(string? value)
        {
            Environment.SetEnvironmentVariable(Variable, value);
            return TestDatabases.Resolve("timescaledb").Address;
        }
    }

    [Fact]
    public void Any_escaped_text_comes_back_as_it_was()
    {
        Gen<string> text = Gen.String[Gen.Char["ab1 @:/?#&=%+'\"\\[]ü温"], 1, 12];

        Gen.Select(text, text, text, text).ForAll(2000, parts =>
        {
            string[] escaped = Array.ConvertAll([parts.Item1, parts.Item2, parts.Item3, parts.Item4], Uri.EscapeDataString);
            ServerUrl url = ServerUrlParser.Resolve(
                InfluxAdapter.Scheme, $"influxdb://{escaped[0]}:{escaped[1]}@h/{escaped[2]}?org={escaped[3]}");
            Assert.Equal(parts, (url.User, url.Password, url.Database, url.Option("org")!));
        });
    }

    [Fact]
    public void No_raw_password_shows_in_an_address_or_a_message()
    {
        Gen<string> password = Gen.OneOfConst(Secret, "@", ":", "/", "?", "#", "&", "=", "%", "12", "org=").Array[1, 7].Select(
            string.Concat);

        Gen.Select(Gen.OneOfConst("influxdb", "postgres", "clickhouse", "mysql"), password)
            .ForAll(20_000, typed => Assert.DoesNotContain(Secret, Outcome($"{typed.Item1}://me:{typed.Item2}@host/db")));

        static string Outcome(string url)
        {
            try
            {
                return TestDatabases.Resolve(url).Address;
            }
            catch (BadInputException mistake)
            {
                return mistake.Message;
            }
        }
    }
}
