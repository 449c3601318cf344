using SciTS.Dataflow.Results;

namespace SciTS.Dataflow.Tests;

/// <summary>Designs to start from. Runs are seeded, so a test that passes always does.</summary>
internal static class Models
{
    /// <summary>One of each component, and nothing takes any time.</summary>
    public const string Free = """
        <Dataflow>
          <Trigger Level1Rate="1kHz"/>
          <Readout ReadoutSystems="1" Level2Cycles="0" BuildCycles="0" ClearCycles="0"/>
          <Level2 Processors="1" ProcessorEvents="1" RegionRequests="0" AcceptPercent="0"
                  SupervisorTime="0" SupervisorQueue="1000000" ProcessorReplyTime="0"/>
          <Manager DecisionTime="0" AssignTime="0"/>
          <Building Builders="1"/>
          <Network Latency="0"/>
        </Dataflow>
        """;

    /// <summary>A small chain with the paper's costs, which holds its rate with room to spare.</summary>
    public static string Small(string more = "") => $"""
        <Dataflow Name="small" Duration="1s">
          <Trigger Level1Rate="20kHz"/>
          <Readout ReadoutSystems="4"/>
          <Level2 Supervisors="2" Processors="12" ProcessorsPerConcentrator="6" RegionRequests="2" AcceptPercent="5"/>
          <Building Builders="8"/>
          {more}
        </Dataflow>
        """;

    public static string Shipped(string name) => File.ReadAllText(Repository.PathOf($"workloads/dataflow/{name}.xml"));

    /// <param name="settings">NAME=VALUE pairs with spaces between them.</param>
    public static Design Read(string xml, string settings = "")
    {
        using var folder = new TempFolder();
        return DesignReader.Read(folder.Write("design.xml", xml), settings.Split(' ', StringSplitOptions.RemoveEmptyEntries));
    }

    public static Outcome Run(string xml, string settings = "") => Simulation.Run(Read(xml, settings));

    public static void AssertNear(double expected, double actual, double percent) =>
        Assert.InRange(actual, expected * (1 - (percent / 100)), expected * (1 + (percent / 100)));
}
