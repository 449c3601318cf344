using System.Runtime.InteropServices;

namespace SciTS.Benchmark.Results;

/// <summary>The machine on which the client ran.</summary>
public sealed record Machine(string Os, string Processor, int Cores, long MemoryBytes, string Runtime)
{
    public static Machine Describe() => new(
        RuntimeInformation.OSDescription,
        ProcessorName() ?? RuntimeInformation.OSArchitecture.ToString(),
        Environment.ProcessorCount,
        GC.GetGCMemoryInfo().TotalAvailableMemoryBytes,
        RuntimeInformation.FrameworkDescription);

    private static string? ProcessorName() => File.Exists("/proc/cpuinfo")
        ? File.ReadLines("/proc/cpuinfo").FirstOrDefault(line => line.StartsWith("model name", StringComparison.Ordinal))?.Split(':', 2)[1].Trim()
        : Environment.GetEnvironmentVariable("PROCESSOR_IDENTIFIER");
}
