namespace SciTS.Sources.OpcUa;

public sealed record BrowseLimits(int MaxDepth = 20, int MaxSensors = 100_000)
{
    public const int Deepest = 100;
    public const int Most = 1_000_000;
}
