using System.Reflection;
using Xunit.Sdk;

namespace SciTS.Databases.Tests;

/// <summary>Runs a theory on each of <see cref="TestDatabases"/>. The name comes first, and then these arguments.</summary>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
public class EachDatabaseAttribute(params object?[] arguments) : DataAttribute
{
    /// <summary>Leaves out the databases that declare that they lack this.</summary>
    public Capability Needs { get; set; }

    public IReadOnlyList<object?> Arguments => arguments;

    public override IEnumerable<object?[]> GetData(MethodInfo testMethod) =>
        TestDatabases.Names(Includes).Select(name => Arguments.Prepend(name).ToArray());

    protected virtual bool Includes(TestDatabase database) => database.Kind.Has(Needs);
}

public sealed class EachServerAttribute : EachDatabaseAttribute
{
    protected override bool Includes(TestDatabase database) => database.IsServer && base.Includes(database);
}

public sealed class EachMonitoringDatabaseAttribute : EachDatabaseAttribute
{
    protected override bool Includes(TestDatabase database) => database.HasMonitoringTables && base.Includes(database);
}
