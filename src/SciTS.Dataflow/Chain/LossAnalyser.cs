using SciTS.Dataflow.Designs;
using SciTS.Dataflow.Engine;

namespace SciTS.Dataflow.Chain;

/// <summary>
/// Finds out why triggers are lost. The farm that turns them off is often only waiting for something else,
/// so at some of the losses it looks where that farm's work stands, and shares out the blame.
/// </summary>
internal sealed class LossAnalyser(Daq daq)
{
    private const int MostLooks = 5_000;

    private readonly double[] blameOfPart = new double[Enum.GetValues<Part>().Length];
    private readonly Dictionary<Station, double> blameOfStation = [];
    private long untilNextLook;

    public Part Culprit => (Part)Array.IndexOf(blameOfPart, blameOfPart.Max());

    public int? WorstNodeOf(Part part) =>
        blameOfStation.Keys.Where(station => station.Part == part).MaxBy(station => blameOfStation[station])?.Node;

    public void NoteLoss(BackPressure cause)
    {
        untilNextLook--;
        if (untilNextLook < 0)
        {
            Look(cause);
            // A look goes through every request, so large systems get fewer.
            int requests = daq.Level2.Fetcher.PeakRequests + daq.Building.Fetcher.PeakRequests;
            untilNextLook = (long)Math.Max(requests / 16.0, daq.Design.Trigger.Rate * daq.Design.Duration / MostLooks);
        }
    }

    public void Look(BackPressure cause)
    {
        switch (cause)
        {
            case BackPressure.XOff:
                Share(daq.Building.Fetcher, Part.Builder, computing: 0);
                break;
            case BackPressure.Level2Full:
                LookAtLevel2();
                break;
            case BackPressure.BuffersFull:
                blameOfPart[(int)FillerOfBuffers()]++;
                break;
        }
    }

    private void LookAtLevel2()
    {
        Supervisor[] supervisors = daq.Level2.Supervisors;
        if (supervisors.Count(supervisor => supervisor.Processors.Free > 0) * 2 > supervisors.Length)
        {
            blameOfPart[(int)Part.Supervisor]++;
            return;
        }

        Level2Spec spec = daq.Design.Level2;
        int assigned = (spec.Processors * spec.Fetch.Events) - supervisors.Sum(supervisor => supervisor.Processors.Free);
        Share(daq.Level2.Fetcher, Part.Processor, computing: 1 - ((double)daq.Level2.Fetcher.Events / assigned));
    }

    /// <summary>A request in a queue blames that queue. Work that is moving blames the farm, for having too few places.</summary>
    /// <param name="computing">The share of the farm's events that need no data.</param>
    private void Share(Fetcher fetcher, Part farm, double computing)
    {
        double each = (1 - computing) / Math.Max(1, fetcher.Requests);
        double rest = 1;
        foreach (IGrouping<Station, Station> queue in fetcher.Queues.GroupBy(station => station))
        {
            // The task in hand belongs to the queue that it holds up.
            double blame = (queue.Count() + 1) * each;
            blameOfStation[queue.Key] = blameOfStation.GetValueOrDefault(queue.Key) + blame;
            blameOfPart[(int)queue.Key.Part] += blame;
            rest -= blame;
        }

        blameOfPart[(int)farm] += Math.Max(0, rest);
    }

    private Part FillerOfBuffers()
    {
        long half = daq.Readout.Buffered.Level / 2;
        if (daq.Building.Decisions.Level > half)
        {
            return Part.Manager;
        }

        long queuedClears = (daq.Readout.Clears.Level - 1) * daq.Design.Manager.ClearGroup;
        return queuedClears > half ? Part.Readout : Part.ReadoutBuffer;
    }
}
