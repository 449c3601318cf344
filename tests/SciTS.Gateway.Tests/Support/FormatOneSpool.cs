using System.IO.Hashing;
using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;
using SciTS.Gateway.Spool;

namespace SciTS.Gateway.Tests;

/// <summary>Makes spools of format 1 of any size, by adding batches to the fixture.</summary>
internal static class FormatOneSpool
{
    public const int RowsInABatch = 10_000;

    /// <summary>The samples that wait in the fixture itself.</summary>
    public static readonly double[] FirstValues = [1.5, 7, 8];

    /// <summary>The added samples' times and values count up from 100.</summary>
    public static void Write(string path, int batches)
    {
        File.Copy(Repository.PathOf("tests/SciTS.Gateway.Tests/Fixtures/spool-format-1.db"), path, overwrite: true);
        using SqliteConnection db = Sqlite.Connect(path);
        db.Run("BEGIN");
        for (int batch = 0; batch < batches; batch++)
        {
            long[] times = [.. Enumerable.Range(100 + (batch * RowsInABatch), RowsInABatch).Select(n => (long)n)];
            byte[] data =
            [
                .. MemoryMarshal.AsBytes<long>(times),
                .. MemoryMarshal.AsBytes<long>(Array.ConvertAll(times, time => 1 + (time % 50))),
                .. MemoryMarshal.AsBytes<double>(Array.ConvertAll(times, time => (double)time)),
            ];
            long first = db.Number("SELECT head FROM streams WHERE stream = 0")!.Value, end = first + RowsInABatch;
            long checksum = (long)XxHash3.HashToUInt64(data, (first << 17) ^ (end << 1));
            db.Run("INSERT INTO batches VALUES (NULL, 0, $1, $2, 'old', 0, $3, $4)", first, end, checksum, data);
        }

        db.Run("COMMIT");
    }

    public static double[] Values(int batches) =>
        [.. FirstValues, .. Enumerable.Range(100, batches * RowsInABatch).Select(n => (double)n)];
}
