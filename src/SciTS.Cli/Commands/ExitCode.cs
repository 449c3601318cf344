namespace SciTS.Cli.Commands;

internal enum ExitCode
{
    Done = 0,
    Failed = 1,
    BadInput = 2,
    WrongAnswer = 3,
    Interrupted = 130,
}

internal static class ExitCodes
{
    /// <summary>A wrong answer outranks everything, so that it is never missed.</summary>
    public static ExitCode Of(bool wrong, bool interrupted, bool failed) => (wrong, interrupted, failed) switch
    {
        (true, _, _) => ExitCode.WrongAnswer,
        (_, true, _) => ExitCode.Interrupted,
        (_, _, true) => ExitCode.Failed,
        _ => ExitCode.Done,
    };
}
