using SciTS.Dataflow.Chain;
using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Results;

/// <summary>All the counters at one moment. Every figure is the difference of two snapshots.</summary>
internal sealed class CounterSnapshot(Daq daq)
{
    private const double LeastGrowth = 0.001;

    private readonly double time = daq.Scheduler.Now;
    private readonly long offered = daq.Trigger.Offered;
    private readonly long[] lost = [.. daq.Trigger.Lost];
    private readonly Flow level2 = daq.Level2.Events.Read();
    private readonly Flow decisions = daq.Building.Decisions.Read();
    private readonly Flow building = daq.Building.Events.Read();
    private readonly Flow clears = daq.Readout.Clears.Read();
    private readonly Flow buffered = daq.Readout.Buffered.Read();
    private readonly Work[] work = [.. daq.Stations.OrderBy(part => part.Key).Select(part => Work.Of(part, daq.Scheduler.Now))];

    public PeriodMeans Since(CounterSnapshot start)
    {
        double length = time - start.time;
        return new PeriodMeans(
            Start: start.time,
            End: time,
            Level1Hz: level2.Since(start.level2).Entered / length,
            EventBuildingHz: building.Since(start.building).Left / length,
            Lost: Enum.GetValues<BackPressure>().ToDictionary(
                cause => cause,
                cause => (double)(lost[(int)cause] - start.lost[(int)cause]) / Math.Max(1, offered - start.offered)),
            EventsInLevel2: level2.Since(start.level2).Area / length,
            EventsInBuilding: building.Since(start.building).Area / length,
            EventsBuffered: buffered.Since(start.buffered).Area / length,
            Loads: [.. work.Zip(start.work, (now, then) => now.Since(then, length))]);
    }

    /// <summary>
    /// The stage that fell furthest behind, if any did by more than chance would explain.
    /// One whose back-pressure had already begun has no room to grow, however widely it swings.
    /// </summary>
    public Growth? GrowthSince(CounterSnapshot start, CounterSnapshot middle) => new[]
    {
        GrowthOf(snapshot => snapshot.level2, start, middle, BackPressure.Level2Full),
        GrowthOf(snapshot => snapshot.decisions, start, middle, BackPressure.BuffersFull),
        GrowthOf(snapshot => snapshot.building, start, middle, BackPressure.XOff),
        GrowthOf(snapshot => snapshot.clears, start, middle, BackPressure.BuffersFull),
    }.OfType<Growth>().Where(growth => start.lost[(int)growth.StoppedBy] == 0).MinBy(growth => growth.Passed);

    private Growth? GrowthOf(
        Func<CounterSnapshot, Flow> stage, CounterSnapshot start, CounterSnapshot middle, BackPressure stoppedBy)
    {
        Flow between = stage(this).Since(stage(start));
        double early = stage(middle).Since(stage(start)).Area / (middle.time - start.time);
        double late = stage(this).Since(stage(middle)).Area / (time - middle.time);
        // A burst raises the last level but not the mean; a queue that has drained again raises only the mean.
        double rise = Math.Min(between.Level, 2 * (late - early));
        // A level of n wanders by about √n.
        double chance = 3 + (4 * Math.Sqrt(early + late));
        bool grows = rise > Math.Max(chance, LeastGrowth * between.Entered);
        return grows ? new Growth((double)between.Left / between.Entered, stoppedBy) : null;
    }

    private sealed record Work(Part Part, double[] Worked, long Tasks, double Waited)
    {
        public static Work Of(IGrouping<Part, Station> stations, double now) => new(
            stations.Key,
            [.. stations.Select(station => station.Worked(now))],
            stations.Sum(station => station.Tasks),
            stations.Sum(station => station.Waited));

        public Load Since(Work then, double length)
        {
            double[] busy = [.. Worked.Zip(then.Worked, (now, before) => Math.Clamp((now - before) / length, 0, 1))];
            return new Load(Part, busy.Average(), busy.Max(), (Waited - then.Waited) / Math.Max(1, Tasks - then.Tasks));
        }
    }
}

/// <param name="Passed">The share of its input that the stage finished.</param>
/// <param name="StoppedBy">What would stop the growth in a longer run.</param>
internal sealed record Growth(double Passed, BackPressure StoppedBy);
