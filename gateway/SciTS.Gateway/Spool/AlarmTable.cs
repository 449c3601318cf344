using Microsoft.Data.Sqlite;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Spool;

/// <summary>The alarms whose clear event is not spooled yet. They change in the transaction that spools the events.</summary>
internal static class AlarmTable
{
    /// <summary>It adds to format 1, so an existing spool may lack it.</summary>
    public const string Table = """
        CREATE TABLE IF NOT EXISTS alarms (
            sensor INTEGER NOT NULL, condition INTEGER NOT NULL, since INTEGER NOT NULL, text TEXT NOT NULL,
            UNIQUE (sensor, condition));
        """;

    public static List<Alarm> Read(SqliteConnection db) =>
        [.. db.Rows("SELECT sensor, since, text FROM alarms")
            .Select(row => new Alarm(row.GetInt64(0), row.GetInt64(1), row.GetString(2)))];

    public static void Update(SqliteConnection db, List<SensorEvent> events)
    {
        ILookup<string, SensorEvent> outcomes = events.Where(row => row.Kind is EventKinds.Alarm or EventKinds.Clear)
            .GroupBy(row => (row.Sensor, ConditionOf(row)), (_, changes) => changes.Last())
            .ToLookup(row => row.Kind);
        db.RunEach(
            "INSERT OR REPLACE INTO alarms VALUES ($1, $2, $3, $4)",
            outcomes[EventKinds.Alarm].Select(row => new object[] { row.Sensor, ConditionOf(row), row.Time, row.Text }));
        db.RunEach(
            "DELETE FROM alarms WHERE sensor = $1 AND condition = $2",
            outcomes[EventKinds.Clear].Select(row => new object[] { row.Sensor, ConditionOf(row) }));

        static int ConditionOf(SensorEvent row) => (int)Alarm.ConditionOf(row.Text);
    }
}
