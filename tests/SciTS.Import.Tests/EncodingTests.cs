using System.Text;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Import.Tests;

/// <summary>A sensor's id comes of its name, so a name must be the same in whichever encoding it was saved.</summary>
public sealed class EncodingTests : IDisposable
{
    private readonly TempFolder folder = new();

    [Theory]
    [InlineData("ISO-8859-2", "iso-8859-2", "Chłodzenie")]
    [InlineData("windows-1251", "windows-1251", "Охлаждение")]
    [InlineData("Shift_JIS", "shift_jis", "冷却")]
    [InlineData("ISO-8859-15", "iso-8859-15", "Œuvre €")]
    [InlineData("ISO-8859-1", "windows-1252", "Maß² €")]
    [InlineData("utf-8", "windows-1252", "Kühlung €")]
    [InlineData("us-ascii", "utf-8", "Kühlung €")]
    [InlineData("utf-16", "utf-8", "Kühlung €")]
    [InlineData("utf-16", "windows-1252", "Kühlung €")]
    public void An_XML_file_is_read_in_its_encoding(string declared, string saved, string name)
    {
        ConfigFile file = Load(Parse.Encoding(saved).GetBytes(Xml(declared, name)));

        Assert.Equal(name, file.Root.Literal("Name")!.Value);
        Assert.Empty(file.Warnings);
    }

    [Theory]
    [InlineData("ISO-8859-2", "utf-8", "is saved as Unicode")]
    [InlineData("ISO-8859-2", "utf-16", "is saved as Unicode")]
    [InlineData("ANSI", "windows-1252", "the declared encoding is unknown")]
    public void A_declaration_that_cannot_be_followed_is_warned_of(string declared, string saved, string warning)
    {
        ConfigFile file = Load(Parse.Encoding(saved).GetBytes(Xml(declared, "Kühlung")));

        Assert.Equal("Kühlung", file.Root.Literal("Name")!.Value);
        Assert.Contains(warning, Assert.Single(file.Warnings));
    }

    [Theory]
    [InlineData("")]
    [InlineData("\uFEFF")]
    [InlineData("<?xml version='1.0' encoding='UTF-8'?>")]
    public void A_Latin_1_byte_leaves_the_rest_of_a_UTF_8_file_alone(string start)
    {
        byte[] before = Encoding.UTF8.GetBytes(start);
        ConfigFile file = Load([.. before, .. "<!-- 5 "u8, 0xB0, .. "C --><Sensor Name='Kühlung' Unit='"u8, 0xB0, .. "C'/>"u8]);

        Assert.Equal(("Kühlung", "°C"), (file.Root.Literal("Name")!.Value, file.Root.Literal("Unit")!.Value));
    }

    [Fact]
    public void Bytes_that_the_declared_encoding_lacks_are_refused() => Assert.Contains(
        "x.xml:2: the line has bytes that are not shift_jis",
        Assert.Throws<BadInputException>(() => Load(Encoding.Latin1.GetBytes(Xml("Shift_JIS", "café ")))).Message);

    [Fact]
    public void A_recording_is_read_in_the_encoding_that_is_named()
    {
        byte[] bytes = Parse.Encoding("windows-1250").GetBytes("time,Chłodzenie\n2024-01-31,1");
        var options = RecordingOptions.From(Load("<Data Encoding='Windows-1250'/>"u8.ToArray()).Root);

        var named = Recording.Of(bytes, options);

        Assert.Equal("Chłodzenie", named.Sensors.Single().Name);
        Assert.Empty(named.Warnings);
        Recording.Of(bytes).Warns("give --encoding NAME");
        Recording.IsRefused(() => Recording.Of(bytes, new() { Encoding = Parse.Encoding("utf-8") }), "x.csv:2:", "not utf-8");
    }

    [Fact]
    public async Task The_import_takes_an_encoding()
    {
        File.WriteAllBytes(folder.PathOf("x.csv"), Parse.Encoding("koi8-r").GetBytes("time,Ток\n2024-01-31,1"));

        using var import =
            ChildProcess.Scits(folder.Path, ["import", "x.csv", "--db", "duckdb:a.duckdb", "--encoding", "KOI8-R"]);

        Assert.Contains("\"Ток\"", (await import.FinishAsync()).Expect(0).Output);
    }

    public void Dispose() => folder.Dispose();

    private static string Xml(string encoding, string name) =>
        $"<?xml version='1.0' encoding='{encoding}'?>\n<Sensor Name='{name}'/>";

    private ConfigFile Load(byte[] bytes)
    {
        File.WriteAllBytes(folder.PathOf("x.xml"), bytes);
        return new ConfigFile(folder.PathOf("x.xml"), []);
    }
}
