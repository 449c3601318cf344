using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Dataflow.Designs;

/// <summary>Reads a design's XML. No two kinds of element share an attribute's name, so that --set changes one thing.</summary>
public static class DesignReader
{
    private const int MostNodes = 20_000;
    private const int MostQueued = 1_000_000;
    private const int MostSlowdowns = 1_000;
    private const int FewestTriggers = 100;
    private const double MostMessages = 5e9;

    private static readonly Parser<int> Nodes = Parse.Count(1, MostNodes);
    private static readonly Parser<int> Few = Parse.Count(1, 1_000);
    private static readonly Parser<int> Queued = Parse.Count(1, MostQueued);
    private static readonly Parser<long> Cycles = Parse.Whole(0, 1_000_000_000_000);
    private static readonly Parser<double> Time = Quantity.Time.From("0", "24h");

    public static Design Read(string path, IEnumerable<string> overrides)
    {
        var file = new ConfigFile(path, overrides);
        List<Parameter> parameters = [];
        var root = new DesignElement(file.RootNamed("Dataflow"), "Dataflow", parameters);
        Dictionary<string, DesignElement> sections = [];
        var design = new Design(
            root.Element.Optional("Name", Parse.Text, Path.GetFileNameWithoutExtension(path)),
            root.Optional("Duration", Quantity.Time.From("1ms", "24h"), "9s"),
            root.Optional("Samples", Parse.Count(5, 2_000), "45"),
            root.Optional("Seed", Parse.Count(0, int.MaxValue), "1"),
            ReadTrigger(Child("Trigger")),
            ReadReadout(Child("Readout")),
            ReadLevel2(Child("Level2")),
            ReadManager(Child("Manager")),
            ReadBuilding(Child("Building")),
            ReadNetwork(Child("Network")))
        {
            Jitter = root.Optional("JitterPercent", Parse.NumberIn(0, 100), "0") / 100,
        };

        bool isSound = sections.Values.Append(root).All(section => section.Element.IsSound);
        IReadOnlyList<ConfigElement> slow = root.Element.Children("Slow");
        Design? sound = isSound ? design : null;
        Slowdown[] slowdowns =
            [.. slow.Select(each => ReadSlowdown(new DesignElement(each, $"Slow, line {each.Line}", parameters), sound))];
        if (slow.Count > MostSlowdowns)
        {
            slow[MostSlowdowns].Report(
                $"there are more <Slow> than the limit of {MostSlowdowns}. Leave Node out to slow all of a kind.");
        }

        if (isSound)
        {
            CheckLength(design, root);
            int group = design.Manager.ClearGroup;
            sections["Readout"].Check(
                design.Readout.BufferedEvents >= group,
                "BufferedEvents",
                $"The buffers must hold a whole ClearGroup, {group} events.");
        }

        file.ThrowIfMistaken();
        return design with { Slowdowns = slowdowns, Parameters = parameters };

        DesignElement Child(string name) => sections[name] = new DesignElement(root.Element.Child(name), name, parameters);
    }

    private static TriggerSpec ReadTrigger(DesignElement trigger) => new(
        trigger.Required("Level1Rate", Quantity.Frequency.From("0.01Hz", "100MHz"), 1),
        trigger.Optional("Arrivals", Parse.Choice<Arrivals>, "poisson"));

    private static ReadoutSpec ReadReadout(DesignElement readout)
    {
        int systems = readout.Required("ReadoutSystems", Nodes, 1);
        Architecture architecture = readout.Optional("Architecture", Parse.Choice<Architecture>, "bus");
        int inputs = readout.Optional("Inputs", Few, "12");
        int bytes = readout.Optional("FragmentBytes", Parse.Count(1, 100_000_000), "1033");
        int buffered = readout.Optional("BufferedEvents", Queued, "30000");

        // A file may describe both architectures, so that --set can choose.
        DesignElement pc = architecture == Architecture.Bus ? readout : readout.Unlisted();
        double clock = pc.Optional("ReadoutClock", Quantity.Frequency.From("1MHz", "1000GHz"), "3.06GHz");
        long level2 = pc.Optional("Level2Cycles", Cycles, "55640");
        long build = pc.Optional("BuildCycles", Cycles, "202740");
        long clear = pc.Optional("ClearCycles", Cycles, "8300");
        int links = pc.Optional("ReadoutLinks", Parse.Count(1, 64), "2");

        DesignElement card = architecture == Architecture.Switch ? readout : readout.Unlisted();
        int cards = card.Optional("Cards", Parse.Count(1, 16), "4");
        double request = card.Optional("CardRequestTime", Time, "20us");
        double cardClear = card.Optional("CardClearTime", Time, "4.7us");
        if (architecture == Architecture.Bus)
        {
            return new ReadoutSpec(
                architecture, systems, inputs, links, level2 / clock, build / clock, clear / clock, bytes, buffered);
        }

        readout.Check(
            inputs % cards == 0, "Cards", $"The cards share the {inputs} Inputs evenly. Write a number that divides them.");
        return new ReadoutSpec(architecture, systems * cards, inputs / cards, 1, request, request, cardClear, bytes, buffered);
    }

    private static Level2Spec ReadLevel2(DesignElement level2)
    {
        var spec = new Level2Spec(
            level2.Optional("Supervisors", Few, "1"),
            level2.Optional("SupervisorTime", Time, "30us"),
            level2.Optional("SupervisorQueue", Queued, "100"),
            level2.Required("Processors", Nodes, 1),
            level2.Optional("ProcessorCores", Parse.Count(1, 256), "2"),
            level2.Optional("ProcessorsPerConcentrator", Parse.Count(0, MostNodes), "0"),
            level2.Optional("RegionRequests", Parse.Count(0, MostNodes), "16"),
            new FetchSpec(
                level2.Optional("ProcessorEvents", Few, "2"),
                level2.Optional("ProcessorOutstanding", Nodes, "1"),
                level2.Optional("ProcessorReplyTime", Time, "6us")),
            level2.Optional("AlgorithmTime", Time, "0"),
            level2.Optional("AlgorithmSpread", Parse.Choice<Spread>, "fixed"),
            level2.Required("AcceptPercent", Parse.NumberIn(0, 100), 0) / 100);
        level2.Check(
            spec.Supervisors <= spec.Processors,
            "Supervisors",
            $"Each needs a processor of its own. Write at most {spec.Processors}.");
        CheckRequests(level2, "Processor", spec.Processors, spec.Fetch);
        return spec;
    }

    private static ManagerSpec ReadManager(DesignElement manager)
    {
        var spec = new ManagerSpec(
            manager.Optional("DecisionTime", Time, "2us"),
            manager.Optional("AssignTime", Time, "30us"),
            manager.Optional("ClearGroup", Queued, "100"),
            manager.Optional("XOff", Queued, "1"),
            manager.Optional("XOn", Parse.Count(0, MostQueued), "0"));
        manager.Check(
            spec.XOn < spec.XOff, "XOn", $"The queue must shrink before X-ON. Write less than XOff, which is {spec.XOff}.");
        return spec;
    }

    private static BuildingSpec ReadBuilding(DesignElement building)
    {
        var spec = new BuildingSpec(
            building.Required("Builders", Nodes, 1),
            new FetchSpec(
                building.Optional("BuilderEvents", Few, "2"),
                building.Optional("BuilderOutstanding", Nodes, "10"),
                building.Optional("BuilderReplyTime", Time, "10us"),
                building.Optional("BuilderKilobyteTime", Time, "9.2us") / 1_000));
        CheckRequests(building, "Builder", spec.Builders, spec.Fetch);
        return spec;
    }

    private static NetworkSpec ReadNetwork(DesignElement network) => new(
        network.Optional("Bandwidth", Quantity.Bandwidth.From("1Mbit/s", "100000Gbit/s"), "1Gbit/s"),
        network.Optional("Latency", Time, "4us"),
        network.Optional("FrameBytes", Parse.Count(100, 65_535), "1500"));

    /// <param name="design">Null where it has mistakes of its own.</param>
    private static Slowdown ReadSlowdown(DesignElement slow, Design? design)
    {
        var slowdown = new Slowdown(
            slow.Required("Component", SlowPart, Part.Readout),
            slow.IfGiven("Node", Parse.Count(1, int.MaxValue)),
            slow.Required("Factor", Parse.NumberIn(1, 1_000_000), 1),
            slow.IfGiven("From", Time) ?? 0,
            slow.IfGiven("Until", Time) ?? double.PositiveInfinity);
        slow.Check(slowdown.Until > slowdown.From, "Until", "Write a time after From.");
        if (design is not null)
        {
            int count = design.CountOf(slowdown.Part);
            slow.Check(count > 0, "Component", "This design has none. Add ProcessorsPerConcentrator, or remove the <Slow>.");
            slow.Check(
                (slowdown.Node ?? 1) <= count,
                "Node",
                $"Write a number from 1 to {count}, the last {slowdown.Part.Noun(design)}.");
            slow.Check(
                slowdown.From < design.Duration, "From", "The run is over by then. Write an earlier time, or raise Duration.");
        }

        return slowdown;
    }

    private static Part SlowPart(string text)
    {
        Dictionary<string, Part> parts = Enum.GetValues<Part>()
            .Where(part => part != Part.ReadoutBuffer)
            .ToDictionary(part => part.Id(), StringComparer.OrdinalIgnoreCase);
        return parts.TryGetValue(text, out Part found) ? found : throw new FormatException(Spelling.Suggest(text, parts.Keys));
    }

    private static void CheckRequests(DesignElement farm, string node, int nodes, FetchSpec fetch) => farm.Check(
        (long)nodes * fetch.Events * fetch.Outstanding <= 10L * MostQueued,
        $"{node}Outstanding",
        $"{node}s × {node}Events × {node}Outstanding is above the limit of {10L * MostQueued:N0} requests under way. Lower one.");

    private static void CheckLength(Design design, DesignElement root)
    {
        double triggers = design.Trigger.Rate * design.Duration;
        double perSource = design.Level2.Acceptance + (1.0 / design.Manager.ClearGroup);
        double messages = triggers * (1 + design.Level2.Requests + (design.Readout.Sources * perSource));
        root.Check(
            triggers >= FewestTriggers,
            "Duration",
            $"The run would have fewer than {FewestTriggers} triggers, which shows no rate. Raise Duration or Level1Rate.");
        root.Check(
            messages <= MostMessages,
            "Duration",
            $"The run needs {Figures.Rate(messages)} messages; the limit is {Figures.Rate(MostMessages)}. "
                + "Lower Duration or Level1Rate.");
    }
}
