using Microsoft.Data.Sqlite;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Spool;

/// <summary>The alarms whose end is not spooled yet. They change in the transaction that spools their events.</summary>
internal static class AlarmTable
{
    /// <summary>It adds to format 1, so an existing spool may lack it.</summary>
    public const string Definition = """
        CREATE TABLE IF NOT EXISTS alarms (
            sensor INTEGER NOT NULL, condition INTEGER NOT NULL, since INTEGER NOT NULL, text TEXT NOT NULL,
            UNIQUE (sensor, condition));
        """;

    public static List<Alarm> Read(SqliteConnection db) =>
    [
        .. db.Rows("SELECT sensor, condition, since, text FROM alarms")
            .Select(row => new Alarm(row.GetInt64(0), (AlarmCondition)row.GetInt32(1), row.GetInt64(2), row.GetString(3))),
    ];

    public static void Update(SqliteConnection db, List<AlarmChange> changes)
    {
        AlarmChange[] latest = [.. changes.GroupBy(change => (change.Sensor, change.Condition), (_, same) => same.Last())];
        db.RunEach(
            "INSERT OR REPLACE INTO alarms VALUES ($1, $2, $3, $4)",
            latest.Where(change => change.Begins),
            change => [change.Sensor, change.Condition, change.Time, change.Text]);
        db.RunEach(
            "DELETE FROM alarms WHERE sensor = $1 AND condition = $2",
            latest.Where(change => !change.Begins),
            change => [change.Sensor, change.Condition]);
    }
}
