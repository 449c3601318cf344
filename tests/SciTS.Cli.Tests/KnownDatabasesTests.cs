using SciTS.Cli.Registry;

namespace SciTS.Cli.Tests;

public sealed class KnownDatabasesTests
{
    [Fact]
    public void The_tests_run_on_every_database_that_the_tool_knows() =>
        Assert.Equal(KnownDatabases.All.Names.Order(), TestDatabases.Registry.Names.Order());
}
