namespace SciTS.Bench;

internal static class BuilderBench
{
    public static Task RunAsync(Scoreboard scoreboard) => throw new NotSupportedException("Not built yet.");
}
