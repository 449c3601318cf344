namespace SciTS.Daq.Tests.Support;

/// <summary>Python, as the reader and the peer that we did not write.</summary>
internal static class Scripts
{
    /// <summary>Defines same_as_expected, which compares an array with the CSV files that detectors expect.</summary>
    public const string Comparison = """
        import numpy as np
        def same_as_expected(array, *files):
            expected = np.zeros(array.shape, dtype="u8")
            for file in files:
                channel, kind, energy, count = np.loadtxt(file, delimiter=",", skiprows=1, dtype="i8", ndmin=2).T
                expected[channel, kind, energy] += count.astype("u8")
            return expected.any() and np.array_equal(array, expected)
        """;

    public static async Task RunAsync(string folder, string script, params string[] arguments)
    {
        using var python = new ChildProcess(Python.Program, ["-c", $"{Comparison}\n{script}", .. arguments], folder);
        (await python.FinishAsync()).Expect(0);
    }

    public static Task AssertArrayAsync(string folder, string array, params string[] expected) => RunAsync(
        folder, "import sys\nassert same_as_expected(np.load(sys.argv[1]), *sys.argv[2:])", [array, .. expected]);
}
