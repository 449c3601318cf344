namespace SciTS.Bench;

internal static class ImportBench
{
    public static Task RunAsync(Scoreboard scoreboard) => throw new NotSupportedException("Not built yet.");
}
