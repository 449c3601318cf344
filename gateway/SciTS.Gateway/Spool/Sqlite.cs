using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>Short forms for statements whose parameters are $1, $2 and so on.</summary>
internal static class Sqlite
{
    private const int Corrupt = 11;
    private const int NotADatabase = 26;

    public static bool IsDamage(this SqliteException error) => error.SqliteErrorCode is Corrupt or NotADatabase;

    /// <summary>For damage that SQLite has not noticed itself. It leads to a repair.</summary>
    public static SqliteException Damage(string message) => new(message, Corrupt);

    /// <summary>For columns that a checksum guards: a value whose type was changed reads as a wrong one.</summary>
    public static long Whole(this SqliteDataReader row, int column) => row.GetValue(column) as long? ?? long.MinValue;

    /// <inheritdoc cref="Whole"/>
    public static string Text(this SqliteDataReader row, int column) => row.GetValue(column) as string ?? "?";

    public static SqliteConnection Connect(string path)
    {
        var db = new SqliteConnection(new SqliteConnectionStringBuilder { DataSource = path, Pooling = false }.ToString());
        db.Open();
        return db;
    }

    public static void Run(this SqliteConnection db, string sql, params object[] values)
    {
        using SqliteCommand command = db.Command(sql, values);
        command.ExecuteNonQuery();
    }

    /// <summary>Prepares the statement once for all the rows.</summary>
    public static void RunEach<T>(this SqliteConnection db, string sql, IEnumerable<T> rows, Func<T, object[]> valuesOf)
    {
        using SqliteCommand command = db.Command(sql, []);
        foreach (T row in rows)
        {
            Bind(command, valuesOf(row));
            command.ExecuteNonQuery();
        }
    }

    /// <summary>The first column of the first row, or null.</summary>
    public static long? Number(this SqliteConnection db, string sql, params object[] values) =>
        db.Rows(sql, values).Select(row => row.IsDBNull(0) ? (long?)null : row.GetInt64(0)).FirstOrDefault();

    /// <summary>A row is valid until the next one is asked for.</summary>
    public static IEnumerable<SqliteDataReader> Rows(this SqliteConnection db, string sql, params object[] values)
    {
        using SqliteCommand command = db.Command(sql, values);
        using SqliteDataReader reader = command.ExecuteReader();
        while (reader.Read())
        {
            yield return reader;
        }
    }

    /// <summary>Stores the stream's content without the array that a parameter would need.</summary>
    public static void WriteBlob(this SqliteConnection db, string table, long rowId, MemoryStream content)
    {
        using var blob = new SqliteBlob(db, table, "data", rowId);
        content.WriteTo(blob);
    }

    public static void ReadBlob(this SqliteConnection db, string table, long rowId, MemoryStream content)
    {
        using var blob = new SqliteBlob(db, table, "data", rowId, readOnly: true);
        content.SetLength(blob.Length);
        blob.ReadExactly(content.Bytes());
    }

    public static ArraySegment<byte> Bytes(this MemoryStream content) => new(content.GetBuffer(), 0, (int)content.Length);

    private static SqliteCommand Command(this SqliteConnection db, string sql, object[] values)
    {
        SqliteCommand command = db.CreateCommand();
        command.CommandText = sql;
        Bind(command, values);
        return command;
    }

    private static void Bind(SqliteCommand command, object[] values)
    {
        command.Parameters.Clear();
        for (int i = 0; i < values.Length; i++)
        {
            command.Parameters.AddWithValue($"${i + 1}", values[i]);
        }
    }
}
