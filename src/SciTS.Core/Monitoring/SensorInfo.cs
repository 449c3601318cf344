using System.Buffers.Binary;
using System.Security.Cryptography;
using System.Text;

namespace SciTS.Core;

/// <summary>A row of the catalog, <c>sensors</c>. What is not known is empty.</summary>
public sealed record SensorInfo(long Id, string Name, string Source, string Node = "", string Unit = "")
{
    /// <summary>The largest id that a double, and so a browser or Grafana, holds exactly.</summary>
    public const long MaxId = (1L << 53) - 1;

    /// <summary>The first 53 bits of the SHA-256 of the name in UTF-8. Stored data relies on this never changing.</summary>
    public static long IdOf(string name) =>
        (long)(BinaryPrimitives.ReadUInt64BigEndian(SHA256.HashData(Encoding.UTF8.GetBytes(name))) >> 11);
}
