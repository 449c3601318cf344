namespace SciTS.Databases.Null;

public sealed class NullAdapter : IDatabaseAdapter
{
    public DatabaseKind Kind { get; } = new("null", "null", Hosting.Discard)
    {
        Lacks = Capability.MonitoringTables | Capability.Persistence | Capability.DeclaredTables | Capability.Views,
    };

    public IBenchmarkDatabase Resolve(string url, string? baseFolder)
    {
        if (!Kind.IsCalled(url))
        {
            throw new BadInputException("The null database has no address; write just null.");
        }

        return new NullDatabase(Kind);
    }
}
