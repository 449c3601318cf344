using System.Text.Json;
using Microsoft.Data.Sqlite;
using SciTS.Gateway.Alarms;

namespace SciTS.Gateway.Spool;

/// <summary>The alarm list, its notices, and how far each receiver was told. They change with the alarms' events.</summary>
internal static class AlarmListTables
{
    public const string Definition = """
        CREATE TABLE IF NOT EXISTS listed_alarms (
            sensor INTEGER NOT NULL, condition INTEGER NOT NULL, alarm TEXT NOT NULL, UNIQUE (sensor, condition));
        CREATE TABLE IF NOT EXISTS notices (number INTEGER PRIMARY KEY, kind INTEGER NOT NULL, alarm TEXT NOT NULL);
        CREATE TABLE IF NOT EXISTS receivers (name TEXT PRIMARY KEY, told INTEGER NOT NULL);
        """;

    /// <returns>What is readable, and the number of rows that are not.</returns>
    public static (AlarmListChanges Spooled, int Damaged) Read(SqliteConnection db)
    {
        int damaged = 0;
        var spooled = new AlarmListChanges
        {
            Told = db.Rows("SELECT name, told FROM receivers").ToDictionary(row => row.Text(0), row => row.Whole(1)),
        };
        foreach (SqliteDataReader row in db.Rows("SELECT alarm FROM listed_alarms"))
        {
            Decode(row.Text(0), alarm => spooled.Alarms[alarm.Key] = alarm);
        }

        foreach (SqliteDataReader row in db.Rows("SELECT number, kind, alarm FROM notices ORDER BY number"))
        {
            Decode(row.Text(2), alarm => spooled.Notices.Add(new Notice(row.Whole(0), (NoticeKind)row.Whole(1), alarm)));
        }

        return (spooled, damaged);

        void Decode(string json, Action<ListedAlarm> take)
        {
            try
            {
                take(JsonSerializer.Deserialize<ListedAlarm>(json) is { Name: not null, Where: not null, Text: not null } alarm
                    ? alarm
                    : throw new JsonException());
            }
            catch (JsonException)
            {
                damaged++;
            }
        }
    }

    public static void Update(SqliteConnection db, AlarmListChanges changes)
    {
        if (changes.IsEmpty)
        {
            return;
        }

        db.RunEach(
            "INSERT OR REPLACE INTO listed_alarms VALUES ($1, $2, $3)",
            changes.Alarms.Values.OfType<ListedAlarm>(),
            alarm => [alarm.Sensor, alarm.Condition, JsonSerializer.Serialize(alarm)]);
        db.RunEach(
            "DELETE FROM listed_alarms WHERE sensor = $1 AND condition = $2",
            changes.Alarms.Where(change => change.Value is null),
            change => [change.Key.Sensor, change.Key.Condition]);
        db.RunEach(
            "INSERT OR REPLACE INTO notices VALUES ($1, $2, $3)",
            changes.Notices,
            notice => [notice.Number, notice.Kind, JsonSerializer.Serialize(notice.Alarm)]);
        if (changes.Told is { } told)
        {
            db.Run("DELETE FROM receivers");
            db.RunEach("INSERT INTO receivers VALUES ($1, $2)", told, receiver => [receiver.Key, receiver.Value]);
            db.Run("DELETE FROM notices WHERE number <= $1", told.Values.Append(long.MaxValue).Min());
        }
    }
}
