namespace SciTS.Testing;

/// <summary>A line of <see cref="TestDatabases"/>.</summary>
/// <param name="Name">As <c>deploy/servers</c> calls it.</param>
/// <param name="NewScratch">Is given this line and the name of the database to make.</param>
public sealed record TestDatabase(string Name, IDatabaseAdapter Adapter, Func<TestDatabase, string, ScratchDatabase> NewScratch)
{
    public DatabaseKind Kind => Adapter.Kind;

    public bool IsServer => Kind.Hosting == Hosting.Server;

    /// <summary>A cluster has a line of its own, beside that of a single server.</summary>
    public bool IsCluster => Name.EndsWith("-cluster", StringComparison.Ordinal);

    public bool HasMonitoringTables => Kind.Has(Capability.MonitoringTables);
}
