using SciTS.Archive.History;
using SciTS.Archive.Marks;
using SciTS.Archive.Output;

namespace SciTS.Archive.Querying;

/// <summary>Answers what happened when: events, alarms and marks.</summary>
internal sealed class EventQuestions(QuerySession session)
{
    /// <summary>Past this, sending all events costs a database less than a list of ids does.</summary>
    private const int MostSensorsToList = 10_000;

    private static readonly Column Text = new("text", ColumnType.Text);

    private QueryRequest Request => session.Request;

    private AnswerOutput Output => session.Output;

    public async Task EventsAsync()
    {
        SensorSelector catalog = await session.CatalogAsync();
        SensorInfo[] chosen = await session.SensorsAsync();
        HashSet<long>? sensors = Request.Sensors.Count == 0 ? null : [.. chosen.Ids()];
        HashSet<long> sources = [.. catalog.SourcesOf(chosen).Select(sensor => sensor.Id)];
        long[]? asked = sensors is null or { Count: > MostSensorsToList } ? null : [.. sensors.Union(sources)];

        IArchive archive = await session.ArchiveAsync();
        bool wantsEarlierGaps = Request.WithStanding && Request.Kinds?.Contains(EventKinds.Gap) != false;
        List<SensorEvent> earlier =
            wantsEarlierGaps ? await GapHistory.StandingAtAsync(archive, asked, Request.Range.From, session.Cancel) : [];
        Answer<SensorEvent> answer =
            await archive.EventsAsync(new EventsRequest(asked, Request.Range) { Kinds = Request.Kinds }, session.Cancel);
        session.StateRange();
        session.StateCoarseness(answer.CoarseBefore, "so earlier events are missing");
        Output.Begin(
            Column.Time, Column.Sensor, new("kind", ColumnType.Text), new("status", ColumnType.Text), Text,
            new("until", ColumnType.Time, IsDetail: true));
        await session.WriteAsync(
            RowsAsync(),
            row => [row.Time, catalog.NameOf(row.Sensor), row.Kind, $"0x{row.Status:X8}", row.Text, row.AsGap()?.Until]);

        bool IsWanted(SensorEvent row) =>
            sensors is null || sensors.Contains(row.Sensor) || (row.Kind == EventKinds.Gap && sources.Contains(row.Sensor));

        async IAsyncEnumerable<SensorEvent> RowsAsync()
        {
            foreach (SensorEvent row in earlier.Where(IsWanted))
            {
                yield return row;
            }

            await foreach (SensorEvent row in answer.Rows.WithCancellation(session.Cancel))
            {
                Output.NoteProgress();
                if (IsWanted(row))
                {
                    yield return row;
                }
            }
        }
    }

    /// <summary>Without a range, the alarms that stand. A gateway knows its own even while the database is down.</summary>
    public async Task AlarmsAsync()
    {
        bool hasRange = (Request.From ?? Request.To) is not null;
        GatewayKnowledge? gateway = session.Gateway;
        bool needsDatabase = hasRange || gateway is null;
        HashSet<long>? sensors = Request.Sensors.Count == 0 ? null : [.. (await session.SensorsAsync()).Ids()];
        SensorSelector catalog = needsDatabase ? await session.CatalogAsync() : gateway!.Sensors;

        (List<AlarmPeriod> stored, long? coarseBefore) = needsDatabase ? await ReadAlarmsAsync(sensors, hasRange) : ([], null);
        IEnumerable<AlarmPeriod> own = gateway?.StandingAlarms() ?? [];
        AlarmPeriod[] alarms =
        [
            .. stored.UnionBy(own, alarm => (alarm.Sensor, alarm.Condition, alarm.Since))
                .Where(alarm => alarm.Since < Request.Range.To && sensors?.Contains(alarm.Sensor) != false)
                .OrderBy(alarm => alarm.Until is not null)
                .ThenByDescending(alarm => alarm.Since),
        ];

        session.StateRange();
        session.StateCoarseness(coarseBefore, "so alarms that began earlier may be missing");
        session.State("total", ColumnType.Whole, new Cell(alarms.Length, null, null));
        Output.HasMore = alarms.Length > Request.Limit;
        Output.Begin(
            Column.Sensor, new("condition", ColumnType.Text), new("since", ColumnType.Time), new("until", ColumnType.Time), Text);
        await session.WriteAsync(alarms.Take(Request.Limit ?? int.MaxValue).Select(CellsOf));

        Cell[] CellsOf(AlarmPeriod alarm) =>
            [catalog.NameOf(alarm.Sensor), alarm.Condition.ToWord(), alarm.Since, alarm.Until, alarm.Text];
    }

    public async Task MarksAsync()
    {
        await using MarkStore store = await MarkStore.OpenAsync(session.Database, session.Cancel);
        List<Mark> marks = await store.ReadAllAsync(Output.Head.Notes.Add, session.Cancel);
        session.StateRange();
        Output.Begin(new("name", ColumnType.Text), new("from", ColumnType.Time), new("to", ColumnType.Time), Text);
        marks.RemoveAll(mark => !mark.Overlaps(Request.Range));
        await session.WriteAsync(marks.Select(mark => new Cell[] { mark.Name, mark.From, mark.To, mark.Text }));
    }

    private async Task<(List<AlarmPeriod>, long?)> ReadAlarmsAsync(HashSet<long>? sensors, bool hasRange)
    {
        long[]? asked = sensors is null or { Count: > MostSensorsToList } ? null : [.. sensors];
        (List<AlarmPeriod> alarms, long? coarseBefore) =
            await AlarmHistory.ReadAsync(await session.ArchiveAsync(), asked, Request.Range, session.Cancel);
        return (hasRange ? alarms : alarms.FindAll(alarm => alarm.Until is null), coarseBefore);
    }
}
