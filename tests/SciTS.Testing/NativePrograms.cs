namespace SciTS.Testing;

/// <summary>Where the C programs are. <c>make native</c> builds them.</summary>
public static class NativePrograms
{
    public static string Folder { get; } =
        Environment.GetEnvironmentVariable("SCITS_BIN") is { Length: > 0 } folder ? folder : Repository.PathOf("build/bin");

    /// <summary>The folder of the same programs with AddressSanitizer and UBSan: <c>deploy/native --sanitized</c>.</summary>
    public static string Sanitized { get; } = Repository.PathOf("build/sanitized/bin");

    public static string PathOf(string program)
    {
        string path = Path.Combine(Folder, program);
        return File.Exists(path) ? path : throw new FileNotFoundException($"{path} is missing; run `make native`.");
    }
}
