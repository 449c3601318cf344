namespace SciTS.Bench;

internal static class ReadoutBench
{
    public static Task RunAsync(Scoreboard scoreboard) => throw new NotSupportedException("Not built yet.");
}
