using Microsoft.Data.Sqlite;

namespace SciTS.Gateway.Spool;

/// <summary>Reads a table row by row, and finds its way past pages that cannot be read.</summary>
internal sealed class DamagedTable(SqliteConnection db, string table, string columns)
{
    private const long LastRowId = 1L << 62;

    public IEnumerable<object[]> ReadableRows()
    {
        for (long next = 0; next < LastRowId;)
        {
            if (!TryRead(next, out object[]? row))
            {
                next = FirstReadableAfter(next);
            }
            else if (row is null)
            {
                yield break;
            }
            else
            {
                next = Math.Clamp((long)row[0], next, LastRowId) + 1;
                yield return row[1..];
            }
        }
    }

    /// <summary>
    /// One page can stand for any range of ids. Slowly growing strides cross it, and bisection then finds its end.
    /// </summary>
    private long FirstReadableAfter(long start)
    {
        long bad = start, good = start + 1;
        while (good < LastRowId && !TryRead(good, out _))
        {
            (bad, good) = (good, good + 1 + ((good - start) / 64));
        }

        while (good < LastRowId && good - bad > 1)
        {
            long middle = bad + ((good - bad) / 2);
            (bad, good) = TryRead(middle, out _) ? (bad, middle) : (middle, good);
        }

        return good;
    }

    /// <param name="row">The first row from this id on, with its id in front, or null if there is none.</param>
    private bool TryRead(long rowId, out object[]? row)
    {
        try
        {
            // With a writable schema SQLite also reads a file that is shorter than its header says.
            db.Run("PRAGMA writable_schema = ON");
            row = db.Rows($"SELECT rowid, {columns} FROM {table} WHERE rowid >= $1 ORDER BY rowid LIMIT 1", rowId)
                .Select(found => Enumerable.Range(0, found.FieldCount).Select(found.GetValue).ToArray())
                .FirstOrDefault();
            return true;
        }
        catch (SqliteException)
        {
            row = null;
            return false;
        }
    }
}
