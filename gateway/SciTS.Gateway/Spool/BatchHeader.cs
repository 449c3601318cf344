using System.IO.Hashing;
using System.Text;
using Microsoft.Data.Sqlite;
using static System.FormattableString;

namespace SciTS.Gateway.Spool;

/// <summary>All columns of a batch but its blob. It holds the rows [First, End) of its stream.</summary>
/// <param name="Epoch">Names the run of the gateway that wrote it.</param>
/// <param name="Addressee">The one database that it is for, or empty if it is for all.</param>
/// <param name="Earliest">With <paramref name="Latest"/>, the times of its rows, which become a gap if it is damaged.</param>
/// <param name="Checksum">Of its blob.</param>
/// <param name="Seal">The checksum of the other columns.</param>
internal sealed record BatchHeader(
    long Sequence, StreamKind Stream, long First, long End, string Epoch, string Addressee, long SpooledAt,
    long Earliest, long Latest, long Checksum, long Length, long Seal = 0)
{
    public const string Columns =
        "sequence, stream, first_row, end_row, epoch, addressee, spooled_at, earliest, latest, checksum, "
        + "iif(typeof(data) = 'blob', length(data), -1), seal";

    public int Count => (int)(End - First);

    /// <summary>If not, nothing in it can be trusted.</summary>
    public bool IsSound => Seal == RightSeal;

    public long RightSeal => (long)XxHash3.HashToUInt64(Encoding.UTF8.GetBytes(Invariant(
        $"{Sequence} {Stream:D} {First} {End} {Epoch} {Addressee} {SpooledAt} {Earliest} {Latest} {Checksum} {Length}")));

    public static BatchHeader In(SqliteDataReader row) => new(
        row.Whole(0), (StreamKind)Math.Clamp(row.Whole(1), -1, int.MaxValue), row.Whole(2), row.Whole(3),
        row.Text(4), row.Text(5), row.Whole(6), row.Whole(7), row.Whole(8), row.Whole(9), row.Whole(10), row.Whole(11));

    public bool IsFor(string database) => Addressee == "" || Addressee == database;
}
