using System.Text.Json;

namespace SciTS.Dataflow.Designs;

/// <summary>The kinds of component that can limit a design, in the order in which data passes them.</summary>
public enum Part
{
    ReadoutBuffer,
    Readout,
    ReadoutLink,
    Supervisor,
    Concentrator,
    ProcessorLink,
    Processor,
    Manager,
    BuilderLink,
    Builder,
}

public static class Parts
{
    /// <summary>The name in XML and JSON, such as readout-link.</summary>
    public static string Id(this Part part) => JsonNamingPolicy.KebabCaseLower.ConvertName(part.ToString());

    /// <summary>Every event needs every readout node. In the farms, work goes round a slow node.</summary>
    public static bool NeedsEveryNode(this Part part) => part is Part.Readout or Part.ReadoutLink;

    public static string Noun(this Part part, Design design) => part switch
    {
        Part.ReadoutBuffer => "readout buffer",
        Part.Readout => design.Readout.Architecture == Architecture.Bus ? "readout system" : "readout card",
        Part.ReadoutLink => "readout link",
        Part.Supervisor => "level-2 supervisor",
        Part.Concentrator => "concentrator link",
        Part.ProcessorLink => "processor link",
        Part.Processor => "level-2 processor",
        Part.Manager => "dataflow manager",
        Part.BuilderLink => "builder link",
        _ => "event builder",
    };

    /// <summary>The noun for all of them, which is plural unless there is just one.</summary>
    public static string Title(this Part part, Design design) => part.Noun(design) + (design.CountOf(part) == 1 ? "" : "s");
}
