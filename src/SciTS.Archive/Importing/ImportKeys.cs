using System.IO.Hashing;
using System.Runtime.InteropServices;

namespace SciTS.Archive.Importing;

/// <summary>
/// The keys under which an import sends the rows that a database lacks. The first comes of the file's content, so a
/// write that a killed import left on its way is not stored a second time. A database also knows that key after its
/// rows were deleted, and then stores nothing; so the second key is new.
/// </summary>
internal static class ImportKeys
{
    /// <summary>InfluxDB tells conflicts apart by their numbers, so different deliveries start at different ones.</summary>
    private const int Starts = 1 << 30;

    /// <param name="content">All the rows that the file has for this delivery, whether the database lacks them or not.</param>
    /// <param name="ids">The ids of their sensors.</param>
    public static DeliveryKey[] For(ReadOnlySpan<SortedSample> content, ReadOnlySpan<long> ids)
    {
        var hash = new XxHash128();
        hash.Append(MemoryMarshal.AsBytes(content));
        hash.Append(MemoryMarshal.AsBytes(ids));
        return [KeyOf(hash.GetCurrentHash(), content.Length), KeyOf(Guid.NewGuid().ToByteArray(), content.Length)];
    }

    private static DeliveryKey KeyOf(byte[] name, int count)
    {
        long first = BitConverter.ToUInt32(name) % Starts;
        return new DeliveryKey($"import-{Convert.ToHexString(name)}", first, first + count);
    }
}
