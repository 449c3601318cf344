using CsCheck;

namespace SciTS.Databases.Tests;

internal static class Seeded
{
    /// <summary>CsCheck seeds only its first iteration, so a repeatable test draws all its cases in that one.</summary>
    public static void ForAll<T>(this Gen<T> generator, int cases, Action<T> check) =>
        generator.Array[cases].Sample(all => Assert.All(all, check), seed: "0N0XIzNsQ0O2", iter: 1, threads: 1, print: _ => "");
}
