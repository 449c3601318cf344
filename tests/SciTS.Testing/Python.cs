namespace SciTS.Testing;

/// <summary>A Python that has asyncua, pandas, pyarrow and numpy.</summary>
public static class Python
{
    public static string Program => Environment.GetEnvironmentVariable("SCITS_PYTHON") is { Length: > 0 } program
        ? program
        : throw new InvalidOperationException("SCITS_PYTHON is not set; run the tests with tests/run, which installs one.");
}
