using System.IO.Hashing;
using System.Text;
using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>
/// Keeps a copy, with a checksum, of the small tables that say which rows wait. SQLite would not notice if a bad disk or a
/// person changed a number in them, and the rows behind it would then wait for ever or be skipped.
/// </summary>
internal static class BookCopies
{
    public const string Definition = """
        -- content is the whole table of that name, as a JSON array of rows.
        CREATE TABLE copies (name TEXT NOT NULL, checksum INTEGER NOT NULL, content TEXT NOT NULL);
        """;

    private static readonly (string Name, string[] Columns)[] Books =
    [
        ("streams", ["stream", "head", "bytes", "since"]),
        ("cursors", ["database", "stream", "origin", "position", "pending_end", "stored", "evicted", "refused", "damaged"]),
        ("sources", ["name", "heard_until"]),
        ("sqlite_sequence", ["name", "seq"]),
    ];

    private static readonly string ReadAllBooks = "SELECT " + string.Join(", ", Books.Select(book =>
    {
        // JSON cannot hold a blob, which a changed type would make of a value.
        IEnumerable<string> values = book.Columns.Select(column => $"iif(typeof({column}) = 'blob', NULL, {column})");
        return $"(SELECT json_group_array(json_array({string.Join(", ", values)})) FROM {book.Name})";
    }));

    /// <summary>Call it first in a transaction. A copy that is itself damaged is passed over.</summary>
    /// <returns>The names of the tables that differed from their copies, and were put back.</returns>
    public static List<string> Restore(SqliteConnection db)
    {
        Dictionary<string, string> copies = ReadSoundCopies(db);
        List<string> restored = [];
        foreach (((string name, string[] columns), string content) in Books.Zip(ReadBooks(db)))
        {
            if (copies.TryGetValue(name, out string? copy) && copy != content)
            {
                string values = string.Join(", ", columns.Select((_, i) => $"value ->> {i}"));
                db.Run($"DELETE FROM {name}");
                db.Run($"INSERT OR IGNORE INTO {name} ({string.Join(", ", columns)}) SELECT {values} FROM json_each($1)", copy);
                restored.Add(name);
            }
        }

        return restored;
    }

    /// <summary>Call it last in a transaction.</summary>
    public static void Save(SqliteConnection db)
    {
        Dictionary<string, string> copies = ReadSoundCopies(db);
        foreach (((string name, _), string content) in Books.Zip(ReadBooks(db)))
        {
            if (copies.GetValueOrDefault(name) != content)
            {
                db.Run("DELETE FROM copies WHERE name = $1", name);
                db.Run("INSERT INTO copies VALUES ($1, $2, $3)", name, Checksum(name, content), content);
            }
        }
    }

    private static string[] ReadBooks(SqliteConnection db) =>
        db.Rows(ReadAllBooks).Select(row => Books.Select((_, i) => row.GetString(i)).ToArray()).First();

    private static Dictionary<string, string> ReadSoundCopies(SqliteConnection db) => db
        .Rows("SELECT name, checksum, content FROM copies")
        .Select(row => (Name: row.Text(0), Checksum: row.Whole(1), Content: row.Text(2)))
        .Where(copy => Checksum(copy.Name, copy.Content) == copy.Checksum)
        .DistinctBy(copy => copy.Name)
        .ToDictionary(copy => copy.Name, copy => copy.Content);

    private static long Checksum(string name, string content) =>
        (long)XxHash3.HashToUInt64(Encoding.UTF8.GetBytes(name + content));
}
