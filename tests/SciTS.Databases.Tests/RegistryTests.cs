using SciTS.Databases.DuckDb;
using SciTS.Databases.Null;

namespace SciTS.Databases.Tests;

public sealed class RegistryTests
{
    [Fact]
    public void A_database_without_monitoring_tables_is_benchmarked_but_refused_for_monitoring()
    {
        var registry = new DatabaseRegistry([new BenchmarkOnlyAdapter(), new DuckDbAdapter()]);

        Assert.Equal("toy", registry.Resolve("TOY").Name);
        Assert.Equal(
            "SciTS can only benchmark ToyDB; for monitoring, use one of: duckdb.",
            Assert.Throws<BadInputException>(() => registry.ResolveMonitoring("toy")).Message);
    }

    private sealed class BenchmarkOnlyAdapter : IDatabaseAdapter
    {
        public DatabaseKind Kind { get; } = new("toy", "ToyDB", Hosting.Server) { Lacks = Capability.MonitoringTables };

        public IBenchmarkDatabase Resolve(string url, string? baseFolder) => new NullDatabase(Kind);
    }
}
