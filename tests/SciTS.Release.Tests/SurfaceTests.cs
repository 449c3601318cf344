namespace SciTS.Release.Tests;

/// <summary>Runs the sections of one list in Surface/, for each release. docs/compatibility.md explains the lists.</summary>
public abstract class SurfaceTests(string list)
{
    public static TheoryData<string, string> SectionsOf(string list)
    {
        TheoryData<string, string> sections = [];
        foreach (string release in Pinned.Releases)
        {
            foreach (string title in SurfaceList.Read(Path.Combine(FolderOf(release), list)).Keys)
            {
                sections.Add(release, title);
            }
        }

        return sections;
    }

    protected async Task RunAsync(string release, string title)
    {
        List<Step> steps = SurfaceList.Read(Path.Combine(FolderOf(release), list))[title];
        Assert.NotEmpty(steps);
        using var terminal = new Terminal(Path.Combine(FolderOf(release), "files"));
        foreach (Step step in steps)
        {
            await terminal.RunAsync(step);
        }

        await terminal.StopAllAsync();
    }

    private static string FolderOf(string release) => Path.Combine(Pinned.Project, "Surface", release);
}

[Trait("Suite", "Fast")]
public sealed class CommandSurfaceTests() : SurfaceTests(List)
{
    private const string List = "commands.txt";

    [Theory]
    [MemberData(nameof(SectionsOf), List)]
    public Task Still_works(string release, string section) => RunAsync(release, section);
}

public sealed class GatewaySurfaceTests() : SurfaceTests(List)
{
    private const string List = "gateway.txt";

    [Theory]
    [MemberData(nameof(SectionsOf), List)]
    public Task Still_works(string release, string section) => RunAsync(release, section);
}

public sealed class DaqSurfaceTests() : SurfaceTests(List)
{
    private const string List = "daq.txt";

    [Theory]
    [MemberData(nameof(SectionsOf), List)]
    public Task Still_works(string release, string section) => RunAsync(release, section);
}
