using System.IO.Compression;

namespace SciTS.Release.Tests;

/// <summary>The files that each release has left in this project.</summary>
internal static class Pinned
{
    public static string Project { get; } = Repository.PathOf("tests/SciTS.Release.Tests");

    public static string[] Releases { get; } =
        [.. new DirectoryInfo(Path.Combine(Project, "Fixtures")).GetDirectories().Select(folder => folder.Name)];

    public static string Fixture(string release, string name) => Path.Combine(Project, "Fixtures", release, name);

    public static void Unpack(string packed, string path)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        using var content = new GZipStream(File.OpenRead(packed), CompressionMode.Decompress);
        using FileStream file = File.Create(path);
        content.CopyTo(file);
    }
}
