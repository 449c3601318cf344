using CsCheck;

namespace SciTS.OpcUa.Tests;

[Trait("Suite", "Fast")]
public sealed class ConfigTests : SourceTest
{
    private const string Endpoint = "opc.tcp://127.0.0.1:1";
    private const string None = "Security='None'";

    [Theory]
    [InlineData("", AllLoad, "<OpcUa> needs Security")]
    [InlineData("Security='Encrypt'", AllLoad, "Did you mean SignAndEncrypt?")]
    [InlineData("Security='Sign' SecurityPolicy='Basic128Rsa15'", AllLoad, "Basic256Sha256")]
    [InlineData(None + " SecurityPolicy='Basic256Sha256'", AllLoad, "has no policy")]
    [InlineData(None + " User='ada'", AllLoad, "User and Password go together")]
    [InlineData(None + " UserCertificate='a.pem' UserKey='a.key'", AllLoad, "There is no file")]
    [InlineData(None + " Mode='poll' Deadband='1'", AllLoad, "applies to subscriptions only")]
    [InlineData(None + " Mode='poll'", "<Browse Path='Objects' Interval='0ms'/>", "Polling needs at least 10ms")]
    [InlineData(None + " Deadband='-1'", AllLoad, "a share of the range")]
    [InlineData(None, "", "reads nothing")]
    [InlineData(None, "<Browse Path='Cryostat'/>", "A path starts with Objects")]
    [InlineData(None, "<Browse Path='Objects' Intervall='1s'/>", "Did you mean Interval?")]
    [InlineData(None, "<Sensor Name='a' Node='HV'/>", "Write a node id")]
    [InlineData(None, "<Sensor Name='a' Node='ns=70000;i=1'/>", "Write a node id")]
    [InlineData(None, "<Sensor Name='a' Node='i=-1'/>", "Write a node id")]
    [InlineData(
        None, "<Sensor Name='a' Node='i=1'/>\n<Sensor Name='a' Node='i=2'/>", "source.xml:2: Name=\"a\": The sensor on line 1")]
    [InlineData(None, "<Sensor Name='a' Id='5' Node='i=1'/><Sensor Name='b' Id='5' Node='i=2'/>", "has the id 5 too")]
    public void A_mistake_is_named_with_its_fix(string attributes, string body, string expected) =>
        Assert.Contains(expected, Assert.Throws<BadInputException>(() => Settings(Endpoint, body, attributes)).Message);

    [Fact]
    public void All_mistakes_come_at_once_and_none_quotes_a_password()
    {
        var error = Assert.Throws<BadInputException>(
            () => Settings(
                "opc.tcp://ada:hunter2@127.0.0.1", "<Sensor Node='x'/>", "User='ada' Password='hunter2${UNSET_4840}'"));
        Assert.Equal(5, error.Mistakes.Count);
        Assert.DoesNotContain("hunter2", error.Message);
    }

    [Fact]
    public void Sensors_inherit_from_their_source_and_there_may_be_very_many()
    {
        string many = string.Concat(Enumerable.Range(0, 100_000).Select(i => $"<Sensor Name='s{i}' Node='ns=2;i={i}'/>\n"));
        OpcUaSettings settings = Settings(
            Endpoint, many + "<Sensor Name='x' Node='i=1' Interval='5s' Deadband='0'/>",
            None + " Interval='2s' Deadband='1.5%' QueueSize='9'");

        Assert.Equal(new Sampling(2 * Micros.Second, new Deadband(1.5, IsPercent: true), 9), settings.Sensors[99_999].Sampling);
        Assert.Equal(new Sampling(5 * Micros.Second, null, 9), settings.Sensors[^1].Sampling);
        Assert.Equal(Pki, settings.Server.Pki);
    }

    [Fact]
    public void Any_namespace_and_string_id_survive_being_written_and_read() =>
        Assert.All(
            Draw(Gen.String[Gen.Char["a;=%3B25s "], 1, 12].Select(
                Gen.String[Gen.Char["ns=;i'\"\n/温"], 0, 12], (uri, id) => new NodeAddress(uri, 0, "s=" + id))),
            node => Assert.Equal(node, NodeAddress.Parse($"{node}")));

    [Theory]
    [InlineData("Objects/A", "A/B/C", true)]
    [InlineData("Objects/A", "AB", false)]
    [InlineData("Objects/*/T?", "A/T1", true)]
    [InlineData("Objects/*/T?", "A/B/T1", false)]
    [InlineData("Objects/*/T?", "A/T12", false)]
    [InlineData("Objects/**/T", "T", true)]
    [InlineData("Objects/**/T", "A/B/T", true)]
    [InlineData("Objects/**/A/**/T", "B/T", false)]
    [InlineData(@"Objects/A\*", "AB", false)]
    [InlineData(@"Objects/A\?", "AB", false)]
    public void Wildcards_select(string pattern, string path, bool selected) =>
        Assert.Equal(selected, Selects(pattern, path.Split('/')));

    [Fact]
    public void A_literal_path_selects_its_names_whatever_they_hold() =>
        Assert.All(Draw(Gen.String[Gen.Char["a/\\*?<>\".${"], 1, 6].Array[1, 3]), names =>
        {
            Assert.True(Selects(PathPattern.Literal(names), names));
            Assert.False(Selects(PathPattern.Literal(names), ["b", .. names]));
        });

    [Fact]
    public void Names_that_clash_or_are_too_long_are_told_apart_by_their_nodes()
    {
        NodeAddress one = NodeAddress.Parse("nsu=urn:a;i=1"), two = NodeAddress.Parse("nsu=urn:b;i=1");
        Assert.Equal("p.a_b.c", SensorNames.Distinct(SensorNames.Of("p", ["a\nb", "c"]), one, shared: false));
        Assert.NotEqual(SensorNames.Distinct("p.a", one, shared: true), SensorNames.Distinct("p.a", two, shared: true));
        Assert.Matches("^x{391}~[0-9a-f]{8}$", SensorNames.Distinct(new string('x', 500), one, shared: false));
    }

    [Fact]
    public void The_child_is_found_in_each_of_its_places_or_the_fix_is_named()
    {
        string tool = Directory.CreateDirectory(Folder.PathOf("checkout/build/artifacts/tool")).FullName;
        string? Environment(string name) => Folder.PathOf(name);
        Assert.Contains("make native", Assert.Throws<OpcUaException>(() => ChildProgram.Find(Environment, tool)).Message);

        Folder.Write("checkout/SciTS.sln", "");
        foreach (string place in (string[])["PATH", "checkout/build/bin", "checkout/build/artifacts/tool", "SCITS_BIN"])
        {
            Directory.CreateDirectory(Folder.PathOf(place));
            Assert.Equal(Folder.Write($"{place}/scits-opcua", ""), ChildProgram.Find(Environment, tool));
        }
    }

    [Theory]
    [InlineData(
        @"printf '\20\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\77\0\0\0'; exec cat >/dev/null", "Run `make native` to build it again")]
    [InlineData("echo Segmentation fault; exec cat >/dev/null", "Run `make native` to build it again")]
    [InlineData("echo no such library >&2; exit 127", "no such library scits-opcua ended with exit code 127")]
    public async Task A_child_of_another_version_or_a_broken_one_is_explained(string script, string expected)
    {
        RunChildAs("sh", "-c", script);
        Assert.Contains(expected, (await CheckAsync(Endpoint)).Message);
    }

    private static T[] Draw<T>(Gen<T> generator) => generator.Array[500].Generate(new PCG(stream: 1, seed: 4840), null, out _);

    private static bool Selects(string text, string[] names)
    {
        var pattern = PathPattern.Parse(text);
        return pattern.Selects(names.Aggregate(pattern.Start, (state, name) => pattern.Step(state, name, hidden: false)));
    }
}
