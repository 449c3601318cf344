namespace SciTS.Stack.Tests.Support;

internal static class Shell
{
    public static async Task<Finished> RunAsync(
        string program, string[] arguments, params (string Name, string? Value)[] environment)
    {
        using var process = new ChildProcess(program, arguments, environment: environment);
        return await process.FinishAsync();
    }
}
