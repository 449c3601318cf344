namespace SciTS.Cli.Tests.Architecture;

/// <summary>References point one way, between projects and between the folders of one. See docs/architecture.md.</summary>
[Trait("Suite", "Fast")]
public sealed class ReferenceTests
{
    /// <summary>Each project, and those that it may use. A project may use only ones that stand above it.</summary>
    private static readonly (string Project, string[] MayUse)[] Table =
    [
        ("Core", []),
        ("Reporting", []),
        ("Configuration", ["Core"]),
        ("Glances", ["Core"]),
        ("Recordings", ["Core", "Configuration"]),
        ("Databases", ["Core", "Configuration"]),
        ("Dataflow", ["Core", "Configuration", "Reporting"]),
        ("Archive", ["Core", "Configuration", "Recordings"]),
        ("Benchmark", ["Core", "Configuration", "Recordings", "Glances", "Reporting"]),
        ("Gateway", ["Core", "Configuration", "Recordings", "Archive"]),
        ("Sources", ["Core", "Configuration", "Glances", "Gateway"]),
        ("Web", ["Core", "Configuration", "Recordings", "Archive", "Gateway"]),
        ("Cli", ["Core", "Configuration", "Recordings", "Glances", "Reporting", "Databases", "Dataflow", "Archive",
            "Benchmark", "Gateway", "Sources", "Web"]),
    ];

    public static TheoryData<string> EachProject => [.. Table.Select(row => row.Project)];

    [Fact]
    public void The_table_lists_every_project_below_those_that_it_may_use()
    {
        string[] projects = [.. Table.Select(row => row.Project)];
        Assert.Equal(BuiltProject.Names.Order(), projects.Order());
        Assert.All(Table, (row, position) => Assert.Empty(row.MayUse.Except(projects[..position])));
    }

    [Theory]
    [MemberData(nameof(EachProject))]
    public void A_project_uses_only_what_the_table_allows(string name)
    {
        using var project = new BuiltProject(name);
        Assert.Empty(project.UsedProjects.Except(Table.Single(row => row.Project == name).MayUse));
    }

    [Fact]
    public void The_core_has_no_packages()
    {
        using var core = new BuiltProject("Core");
        Assert.Empty(core.Packages);
    }

    /// <summary>The table keeps out our own sources, web server and databases. This keeps out other people's.</summary>
    [Fact]
    public void The_gateway_has_no_web_server_and_no_driver_but_that_of_its_spool()
    {
        using var gateway = new BuiltProject("Gateway");
        string[] allowed = ["MailKit", "Microsoft.Data.Sqlite", "Microsoft.Extensions.Logging.Abstractions", "System.IO.Hashing"];
        Assert.Empty(gateway.Packages.Except(allowed));
    }

    [Theory]
    [MemberData(nameof(EachProject))]
    public void No_folders_of_a_project_use_each_other(string name)
    {
        using var project = new BuiltProject(name);
        string[] cycles = [.. new FolderGraph(project.Uses()).ArrowsInCycles()];
        Assert.True(cycles is [], $"Move a type, so that one of these arrows goes:\n{string.Join('\n', cycles)}");
    }

    [Theory]
    [InlineData("A/a.cs B/b.cs, B/b.cs C/c.cs, A/a.cs C/c.cs", 0)]
    [InlineData("A/a.cs A/b.cs, A/b.cs A/a.cs", 0)]
    [InlineData("A/a.cs B/b.cs, B/b.cs C/c.cs, C/c.cs A/a.cs, top.cs A/a.cs", 3)]
    [InlineData("A/X/x.cs B/b.cs, B/b.cs A/Y/y.cs", 2)]
    [InlineData("A/X/x.cs A/Y/y.cs, A/Y/y.cs A/X/x.cs", 2)]
    [InlineData("A/a.cs A/X/x.cs, A/X/x.cs A/b.cs", 2)]
    [InlineData("top.cs A/a.cs, A/a.cs other.cs", 2)]
    public void A_cycle_is_found_at_any_depth(string pairsOfFiles, int arrows)
    {
        IEnumerable<FileUse> uses =
            pairsOfFiles.Split(", ").Select(pair => pair.Split(' ')).Select(files => new FileUse(files[0], files[1]));
        Assert.Equal(arrows, new FolderGraph(uses).ArrowsInCycles().Count());
    }
}
