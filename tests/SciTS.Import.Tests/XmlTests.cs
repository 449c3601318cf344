using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Import.Tests;

/// <summary>What workloads and gateway configs forgive alike.</summary>
[Trait("Suite", "Fast")]
public sealed class XmlTests : IDisposable
{
    private readonly TempFolder folder = new();

    [Theory]
    [InlineData("<Root><Data Name='a\u00A0--> b'></DATA></root>")]
    [InlineData("<!-- Run with --db. -->\n<?xml version='1.0'?><Root><!-- <Data/> ----><Data Name='a\u00A0--> b'/></Root>")]
    [InlineData("<?XML version=\"1.0\" encoding=\"ANSI\"?><root><data name = ' a\u00A0--> b '/></root>")]
    [InlineData("< Root >\u00A0< Data\u00A0Name=\"a\u00A0--> b\" / ></ Root >\u00A0")]
    public void Markup_with_a_plain_meaning_is_read(string text)
    {
        var file = new ConfigFile(folder.Write("x.xml", text), []);

        Assert.Equal("a\u00A0--> b", file.RootNamed("Root").Child("Data").Required("Name", Parse.Text, ""));
        file.ThrowIfMistaken();
    }

    [Theory]
    [InlineData("<!-- a\n--b -->\n<Root><!--\n--><Data/\n>\n<Other/></Root>", "x.xml:6: <Root> takes no <Other>")]
    [InlineData("\n\u00A0\n<Root\n\nSize='1'/>", "x.xml:5: this <Root> takes no Size")]
    [InlineData("<Root>\n<Data>\n</root>", "x.xml:3: this is not well-formed XML")]
    [InlineData("<Root>\n<!-- <Data/>\n</Root>", "this is not well-formed XML")]
    public void Mistakes_keep_their_lines(string text, string message) => Assert.Contains(message, MistakesIn(text));

    [Fact]
    public void Attributes_for_editors_are_no_settings() =>
        new ConfigFile(folder.Write("x.xml", "<Root xmlns='urn:a' xmlns:b='urn:b' b:schema='c'/>"), []).ThrowIfMistaken();

    [Fact]
    public void Too_many_elements_are_refused() => Assert.Contains(
        "more than the limit of 2000000 elements",
        MistakesIn($"<Root>{string.Concat(Enumerable.Repeat("<a/>", 2_000_000))}</Root>"));

    [Fact]
    public void Options_from_attributes_advise_attributes()
    {
        var file = new ConfigFile(folder.Write("x.xml", "<Data timezone=' europe/berlin ' DecimalMark='COMMA'/>"), []);
        var options = RecordingOptions.From(file.Root);

        Assert.Equal(["2024-01-31T11:00:00Z a 1234"], Recording.Of("time,a\n2024-01-31 12:00,1.234", options).Rows);
        Recording.IsRefused(() => Recording.Of("time,a\n1/2/2024,1", options), "DateOrder=\"dmy\" or DateOrder=\"mdy\"");
    }

    public void Dispose() => folder.Dispose();

    private string MistakesIn(string text) => Assert.Throws<BadInputException>(() =>
    {
        var file = new ConfigFile(folder.Write("x.xml", text), []);
        file.Root.Child("Data");
        file.ThrowIfMistaken();
    }).Message;
}
