using SciTS.Core;

namespace SciTS.Dataflow.Tests;

[Trait("Suite", "Fast")]
public sealed class DesignReaderTests
{
    [Fact]
    public void All_mistakes_are_reported_at_once_with_their_lines()
    {
        const string Xml = """
            <Dataflow>
              <Trigger Level1Rate="100.000"/>
              <Readout ReadoutSystems="4" ReadoutClok="2GHz"/>
              <Level2 Processors="4" Supervisors="5" AcceptPercent="3"/>
              <Bilding Builders="2"/>
              <Slow Component="readot" Factor="2"/>
            </Dataflow>
            """;

        Assert.Equal(
            [
                "1: <Building> needs Builders. Add Builders=\"...\".",
                "2: Level1Rate=\"100.000\": Write a number with a unit (Hz, kHz, MHz, GHz), such as 100kHz or 3.06GHz.",
                "3: this <Readout> takes no ReadoutClok. Did you mean ReadoutClock?",
                "4: Supervisors=\"5\": Each needs a processor of its own. Write at most 4.",
                "5: <Dataflow> takes no <Bilding>. Did you mean Building?",
                "6: Component=\"readot\": Did you mean readout?",
            ],
            Assert.Throws<BadInputException>(() => Read(Xml)).Mistakes.Select(mistake => mistake.Split("design.xml:")[1]));
    }

    [Theory]
    [InlineData("Builder=3", "Did you mean Builders?")]
    [InlineData("Level1Rate=500mHz", "with a unit")]
    [InlineData("Bandwidth=1GB/s", "with a unit")]
    [InlineData("Latency=4,5us", "with a unit")]
    [InlineData("ReadoutClock=2Hz", "from 1MHz")]
    [InlineData("Level2Cycles=0.05564", "a whole number")]
    [InlineData("XOn=1", "less than XOff")]
    [InlineData("BufferedEvents=99", "a whole ClearGroup")]
    [InlineData("Architecture=switch Cards=5", "divides them")]
    [InlineData("Duration=1ms From=0", "fewer than 100 triggers")]
    [InlineData("Duration=24h", "the limit is 5.00G")]
    [InlineData("Builders=20000 BuilderEvents=1000", "requests under way")]
    [InlineData("Node=5", "from 1 to 4, the last readout system")]
    [InlineData("Until=50ms", "after From")]
    [InlineData("From=2s", "over by then")]
    [InlineData("Component=concentrator ProcessorsPerConcentrator=0", "has none")]
    public void A_setting_that_cannot_be_meant_is_refused_with_its_fix(string settings, string fix)
    {
        string xml = Small("""<Slow Component="readout" Factor="2" From="100ms"/>""");

        Assert.Contains(fix, Assert.Single(Assert.Throws<BadInputException>(() => Read(xml, settings)).Mistakes));
    }

    [Theory]
    [InlineData("4.5us")]
    [InlineData("4.5 µs")]
    [InlineData("4500NS")]
    [InlineData(".0045ms")]
    [InlineData("4.5e-6 s")]
    public void A_time_may_be_written_in_any_unit(string latency) =>
        Assert.Equal(4.5e-6, Read(Small($"""<Network Latency="{latency}"/>""")).Network.Latency, tolerance: 1e-15);

    [Fact]
    public void The_manual_gives_every_attribute_and_its_default()
    {
        string manual = File.ReadAllText(Repository.PathOf("docs/model.md"));
        Parameter[] parameters =
            [.. Read(Free).Parameters, .. Read(Small()).Parameters, .. Read(Small(), "Architecture=switch").Parameters];

        Assert.All(parameters, each => Assert.Contains($"| `{each.Name}` | {(each.IsDefault ? $"{each.Value} |" : "")}", manual));
    }
}
