namespace SciTS.Sources.OpcUa;

public static class ChildProgram
{
    public const string Name = "scits-opcua";

    public static string Find(string name = Name) => Find(Environment.GetEnvironmentVariable, AppContext.BaseDirectory, name);

    internal static string Find(Func<string, string?> environment, string toolFolder, string name = Name)
    {
        IEnumerable<string?> folders =
        [
            environment("SCITS_BIN"),
            toolFolder,
            CheckoutOf(toolFolder) is string checkout ? Path.Combine(checkout, "build", "bin") : null,
            .. (environment("PATH") ?? "").Split(Path.PathSeparator).Where(Path.IsPathRooted),
        ];
        return folders.Where(folder => !string.IsNullOrEmpty(folder))
            .Select(folder => Path.GetFullPath(Path.Combine(folder!, name))).FirstOrDefault(File.Exists)
            ?? throw new OpcUaException(
                $"{name} is missing. In a SciTS checkout on Linux, run `make native` or `make install`; "
                + "or set SCITS_BIN to its folder.");
    }

    // Only a checkout counts: a build/bin in some shared folder above the tool could be anyone's.
    private static string? CheckoutOf(string? folder) =>
        folder is null || File.Exists(Path.Combine(folder, "SciTS.sln")) ? folder : CheckoutOf(Path.GetDirectoryName(folder));
}
