using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>The supervisors, and the processors that fetch a region of each event and decide on it.</summary>
internal sealed class Level2
{
    private readonly Scheduler scheduler;
    private readonly Level2Spec spec;
    private readonly RandomStream algorithms;
    private readonly RandomStream decisions;
    private int turn;

    public Level2(Daq daq, RandomStream random)
    {
        (scheduler, spec, algorithms, decisions) = (daq.Scheduler, daq.Design.Level2, random.Split(), random.Split());
        Station[] cpus = Station.Many(Part.Processor, spec.Processors, spec.Cores);
        Station[] links = Station.Many(Part.ProcessorLink, spec.Processors);
        Station[] concentrators = Station.Many(Part.Concentrator, spec.Concentrators);
        ILookup<int, Node> shares = Enumerable.Range(0, spec.Processors).ToLookup(
            i => i % spec.Supervisors,
            i => new Node(cpus[i], links[i], concentrators is [] ? null : concentrators[i / spec.PerConcentrator]));
        Supervisors =
        [
            .. Station.Many(Part.Supervisor, spec.Supervisors)
                .Select((cpu, i) => new Supervisor(spec, cpu, new Dispatcher([.. shares[i]], spec.Fetch.Events))),
        ];
        Stations = [.. Supervisors.Select(supervisor => supervisor.Cpu), .. concentrators, .. links, .. cpus];
        Fetcher = Fetcher.ForRegions(daq, random.Split());
        Events = new OccupancyCounter(scheduler);
    }

    public Supervisor[] Supervisors { get; }

    public Station[] Stations { get; }

    public Fetcher Fetcher { get; }

    /// <summary>From the trigger until the supervisor has the decision.</summary>
    public OccupancyCounter Events { get; }

    public DurationHistogram Times { get; } = new();

    public Supervisor? NextOpenSupervisor()
    {
        for (int tried = 0; tried < Supervisors.Length; tried++)
        {
            turn = turn + 1 == Supervisors.Length ? 0 : turn + 1;
            if (Supervisors[turn].IsOpen)
            {
                return Supervisors[turn];
            }
        }

        return null;
    }

    /// <returns>When it ends.</returns>
    public double RunAlgorithm(Node processor)
    {
        double time = spec.AlgorithmSpread == Spread.Exponential
            ? algorithms.Exponential(spec.AlgorithmTime)
            : spec.AlgorithmTime;
        return processor.Cpu.Book(scheduler.Now, time).End;
    }

    /// <returns>Whether the event is accepted.</returns>
    public bool Decide(double timeTaken)
    {
        Events.Leave();
        Times.Record(timeTaken);
        return decisions.Chance(spec.Acceptance);
    }
}
