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

    private static string? ProcessorName()
    {
        if (!File.Exists("/proc/cpuinfo"))
        {
            return Environment.GetEnvironmentVariable("PROCESSOR_IDENTIFIER");
        }

        string? model = File.ReadLines("/proc/cpuinfo")
            .FirstOrDefault(line => line.StartsWith("model name", StringComparison.Ordinal));
        return model?.Split(':', 2)[1].Trim();
    }
}
