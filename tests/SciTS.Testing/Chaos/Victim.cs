namespace SciTS.Testing.Chaos;

/// <summary>One way to harm a part. It returns once the harm has ended, which is before the part has recovered.</summary>
/// <param name="Strike">Gets how long the harm should last.</param>
internal sealed record Fault(string Name, Func<TimeSpan, Task> Strike);

/// <summary>A part of the system, which suffers one fault after another while the other parts suffer theirs.</summary>
/// <param name="MeanRestSeconds">The mean pause between two of its faults.</param>
internal sealed record Victim(string Name, double MeanRestSeconds, Fault[] Faults)
{
    /// <summary>What can go wrong with the network between the gateway and a server.</summary>
    public static Fault[] LinkFaults(FaultyProxy link) =>
    [
        new("cut", length => DuringAsync(link, link.Cut, length)),
        new("stall", length => DuringAsync(link, link.Stall, length)),
        new("stall, deliver a little, and break", async length =>
        {
            await DuringAsync(link, link.Stall, length);
            await DuringAsync(link, link.Cut, TimeSpan.Zero, after: TimeSpan.FromMilliseconds(1));
        }),
        new("swallow answers, and break", async length =>
        {
            link.SwallowReplies();
            await DuringAsync(link, link.Cut, TimeSpan.Zero, after: length);
        }),
    ];

    private static async Task DuringAsync(FaultyProxy link, Action harm, TimeSpan length, TimeSpan after = default)
    {
        await Task.Delay(after);
        harm();
        await Task.Delay(length);
        link.Resume();
    }
}
