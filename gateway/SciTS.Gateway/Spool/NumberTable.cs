using System.IO.Hashing;
using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;
using SciTS.Gateway.Spool.Packing;

namespace SciTS.Gateway.Spool;

/// <summary>Stores the sensors' numbers. Every batch of samples needs them, so they stand in two tables.</summary>
internal sealed class NumberTable
{
    public const string Definition = """
        -- The ids of the sensors with the numbers from first on, in 8 bytes each.
        CREATE TABLE numbers (first INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
        CREATE TABLE numbers_again (first INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
        """;

    private const long UnknownId = -1;

    private static readonly string[] Tables = ["numbers", "numbers_again"];

    private int saved;

    /// <summary>Reads the numbers, and mends each table from the other.</summary>
    public NumberTable(SqliteConnection db)
    {
        Dictionary<long, byte[]>[] copies = Array.ConvertAll(Tables, table => ReadSoundRows(db, table));
        foreach ((long first, byte[] ids) in copies.SelectMany(copy => copy).DistinctBy(row => row.Key).OrderBy(row => row.Key))
        {
            while (Numbers.Ids.Length < first)
            {
                Numbers.Add(UnknownId);
            }

            foreach (long id in MemoryMarshal.Cast<byte, long>(ids))
            {
                Numbers.Add(id);
            }

            if (!Array.TrueForAll(copies, copy => copy.ContainsKey(first)))
            {
                Write(db, first, ids);
                WasMended = true;
            }
        }

        saved = Numbers.Ids.Length;
    }

    public SensorNumbers Numbers { get; } = new();

    public bool WasMended { get; }

    public void SaveNew(SqliteConnection db)
    {
        if (Numbers.Ids.Length > saved)
        {
            Write(db, saved, MemoryMarshal.AsBytes(Numbers.Ids[saved..]).ToArray());
            saved = Numbers.Ids.Length;
        }
    }

    private static Dictionary<long, byte[]> ReadSoundRows(SqliteConnection db, string table) => db
        .Rows($"SELECT first, checksum, data FROM {table} WHERE typeof(data) = 'blob'")
        .Select(row => (First: row.GetInt64(0), Checksum: row.Whole(1), Ids: row.GetFieldValue<byte[]>(2)))
        .Where(row => Checksum(row.First, row.Ids) == row.Checksum)
        .ToDictionary(row => row.First, row => row.Ids);

    private static void Write(SqliteConnection db, long first, byte[] ids) => Array.ForEach(
        Tables, table => db.Run($"INSERT OR REPLACE INTO {table} VALUES ($1, $2, $3)", first, Checksum(first, ids), ids));

    private static long Checksum(long first, byte[] ids) => (long)XxHash3.HashToUInt64(ids, first);
}
