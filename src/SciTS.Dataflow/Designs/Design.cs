namespace SciTS.Dataflow.Designs;

/// <summary>A DAQ chain to simulate. Times are in seconds, and rates in hertz.</summary>
public sealed record Design(
    string Name,
    double Duration,
    int Samples,
    int Seed,
    TriggerSpec Trigger,
    ReadoutSpec Readout,
    Level2Spec Level2,
    ManagerSpec Manager,
    BuildingSpec Building,
    NetworkSpec Network)
{
    /// <summary>The share of its time by which each task of a CPU or a link may be shorter or longer.</summary>
    public double Jitter { get; init; }

    public IReadOnlyList<Slowdown> Slowdowns { get; init; } = [];

    /// <summary>Every value in force, as a user would write it.</summary>
    public IReadOnlyList<Parameter> Parameters { get; init; } = [];

    public int CountOf(Part part) => part switch
    {
        Part.Readout or Part.ReadoutLink => Readout.Sources,
        Part.Supervisor => Level2.Supervisors,
        Part.Concentrator => Level2.Concentrators,
        Part.Processor or Part.ProcessorLink => Level2.Processors,
        Part.Manager => 1,
        Part.Builder or Part.BuilderLink => Building.Builders,
        _ => 0,
    };
}

public enum Arrivals
{
    Poisson,
    Periodic,
}

public enum Architecture
{
    Bus,
    Switch,
}

public enum Spread
{
    Fixed,
    Exponential,
}

public sealed record TriggerSpec(double Rate, Arrivals Arrivals);

/// <param name="Sources">What answers requests: the systems' PCs when bus-based, their cards when switch-based.</param>
/// <param name="Inputs">Of one source, as are the links and the times.</param>
public sealed record ReadoutSpec(
    Architecture Architecture,
    int Sources,
    int Inputs,
    int Links,
    double Level2Time,
    double BuildTime,
    double ClearTime,
    int FragmentBytes,
    int BufferedEvents)
{
    public double EventBytes => (double)Sources * Inputs * FragmentBytes;
}

/// <summary>How a node fetches the data of events.</summary>
/// <param name="Events">How many it works on at once.</param>
/// <param name="Outstanding">How many requests of one event may be unanswered.</param>
public sealed record FetchSpec(int Events, int Outstanding, double ReplyTime, double ByteTime = 0);

public sealed record Level2Spec(
    int Supervisors,
    double SupervisorTime,
    int SupervisorQueue,
    int Processors,
    int Cores,
    int PerConcentrator,
    int Requests,
    FetchSpec Fetch,
    double AlgorithmTime,
    Spread AlgorithmSpread,
    double Acceptance)
{
    public int Concentrators => PerConcentrator == 0 ? 0 : (Processors + PerConcentrator - 1) / PerConcentrator;
}

public sealed record ManagerSpec(double DecisionTime, double AssignTime, int ClearGroup, int XOff, int XOn);

public sealed record BuildingSpec(int Builders, FetchSpec Fetch);

public sealed record NetworkSpec(double BitsPerSecond, double Latency, int FrameBytes)
{
    private const int UdpAndIpHeaders = 28;
    private const int EthernetFraming = 38;

    public double WireTime(long bytes)
    {
        double frames = Math.Ceiling((double)bytes / (FrameBytes - UdpAndIpHeaders));
        return (bytes + (frames * (UdpAndIpHeaders + EthernetFraming))) * 8 / BitsPerSecond;
    }
}

/// <param name="Node">Counted from 1. Null means all of them.</param>
public sealed record Slowdown(Part Part, int? Node, double Factor, double From, double Until);

public sealed record Parameter(string Element, string Name, string Value, bool IsDefault);
