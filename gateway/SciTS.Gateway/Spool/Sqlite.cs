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
        var db = new ReusingConnection(new SqliteConnectionStringBuilder { DataSource = path, Pooling = false }.ToString());
        db.Open();
        return db;
    }

    public static void Run(this SqliteConnection db, string sql, params object[] values)
    {
        using var lent = new LentCommand(db, sql);
        lent.With(values).ExecuteNonQuery();
    }

    public static void RunEach<T>(this SqliteConnection db, string sql, IEnumerable<T> rows, Func<T, object[]> valuesOf)
    {
        using var lent = new LentCommand(db, sql);
        foreach (T row in rows)
        {
            lent.With(valuesOf(row)).ExecuteNonQuery();
        }
    }

    /// <summary>The first column of the first row, or null.</summary>
    public static long? Number(this SqliteConnection db, string sql, params object[] values) =>
        db.Rows(sql, values).Select(row => row.IsDBNull(0) ? (long?)null : row.GetInt64(0)).FirstOrDefault();

    /// <summary>A row is valid until the next one is asked for.</summary>
    public static IEnumerable<SqliteDataReader> Rows(this SqliteConnection db, string sql, params object[] values)
    {
        using var lent = new LentCommand(db, sql);
        using SqliteDataReader reader = lent.With(values).ExecuteReader();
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

    /// <summary>Keeps its prepared statements, since parsing them costs more than running them.</summary>
    private sealed class ReusingConnection(string settings) : SqliteConnection(settings)
    {
        public Dictionary<string, SqliteCommand> IdleCommands { get; } = [];
    }

    private sealed class LentCommand : IDisposable
    {
        private readonly Dictionary<string, SqliteCommand>? idle;
        private readonly SqliteCommand command;

        public LentCommand(SqliteConnection db, string sql)
        {
            // Some pragmas act while they are parsed.
            idle = sql.StartsWith("PRAGMA", StringComparison.Ordinal) ? null : (db as ReusingConnection)?.IdleCommands;
            command = idle is not null && idle.Remove(sql, out SqliteCommand? prepared) ? prepared : new SqliteCommand(sql, db);
        }

        public SqliteCommand With(object[] values)
        {
            command.Parameters.Clear();
            for (int i = 0; i < values.Length; i++)
            {
                command.Parameters.AddWithValue($"${i + 1}", values[i]);
            }

            return command;
        }

        public void Dispose()
        {
            command.Parameters.Clear();
            if (idle?.TryAdd(command.CommandText, command) != true)
            {
                command.Dispose();
            }
        }
    }
}
