using SciTS.Archive.History;

namespace SciTS.Archive.Querying;

public static class GapHistory
{
    /// <summary>The rows of the gaps that began before a time and reach past it.</summary>
    /// <param name="sensors">Null means all.</param>
    public static async Task<List<SensorEvent>> StandingAtAsync(
        IArchive archive, IReadOnlyList<long>? sensors, long time, CancellationToken cancel)
    {
        List<SensorEvent> gaps = [];
        if (time == 0)
        {
            return gaps;
        }

        var question = new EventsRequest(sensors, new TimeRange(0, time)) { Kinds = [EventKinds.Gap] };
        Answer<SensorEvent> earlier = await archive.EventsAsync(question, cancel);
        await foreach (SensorEvent row in earlier.Rows.WithCancellation(cancel))
        {
            if (row.AsGap()?.Until > time)
            {
                gaps.Add(row);
            }
        }

        return gaps;
    }
}
