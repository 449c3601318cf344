using SciTS.Gateway.Alarms;

namespace SciTS.Page.Tests.Support;

[CollectionDefinition(nameof(FiveDatabases))]
public sealed class SharedFiveDatabases : ICollectionFixture<FiveDatabases>;

/// <summary>
/// One running gateway that has stored the same sensors in each database, at seconds after <see cref="Start"/>.
/// </summary>
public sealed class FiveDatabases : IAsyncLifetime
{
    public const string AwkwardName = "=a,\"b\" <i>ü";

    /// <summary>A whole hour, so that buckets begin on it.</summary>
    public static readonly long Start = Micros.Bucket(Micros.Now - Micros.Day, Micros.Hour);

    private static readonly string[] Names = TestDatabases.Names(test => test.HasMonitoringTables && !test.IsCluster);

    private ScratchDatabase[] scratches = [];

    public static TheoryData<string> Each => [.. Names];

    internal ScriptedGateway Gateway { get; private set; } = null!;

    internal IMonitoringDatabase First => TestDatabases.ResolveMonitoring(scratches[0].Url);

    public static long At(double seconds) => Start + (long)Math.Round(seconds * Micros.Second);

    public async Task InitializeAsync()
    {
        scratches = await Task.WhenAll(Names.Select(name => ScratchDatabase.CreateAsync(name)));
        IMonitoringDatabase[] databases = [.. scratches.Select(scratch => TestDatabases.ResolveMonitoring(scratch.Url))];
        await Task.WhenAll(databases.Select(ImportAsync));
        Gateway = await ScriptedGateway.StartAsync(databases, alarms: [new AlarmRule("hot", new AlarmLimits(High: 5))]);

        await PublishAsync("constant", [(-7_200, 3), (-7_100, 4)]);
        await PublishAsync(AwkwardName, [(1.000001, 0.1), (2, -1e-11)]);
        await PublishAsync("broken", [(10, 1), (30, 2), (50, 3)], (20, "bad", ""), (30, "gap", $"{Micros.ToIso(At(50))} why"));
        await PublishAsync("hot", [(10, 1), (20, 6), (40, 1)]);
        // It counts to 1,999 in ten seconds. It is bad for a moment in the last bucket of that, and for good from second 700.
        await PublishAsync(
            "ramp",
            [.. Enumerable.Range(0, 2_000).Select(n => (n / 200.0, (double)n))],
            (9.5001, "bad", ""),
            (700, "uncertain", "1"));
        await PublishAsync("chatty", [], [.. Enumerable.Range(0, 10_050).Select(n => (n / 100.0, "text", $"{n}"))]);
        await PublishAsync("scits.test.source.rig.up", [], (2_000, "gap", $"{Micros.ToIso(At(2_100))} the gateway was down"));
        await Gateway.SettleAsync();
    }

    public async Task DisposeAsync()
    {
        await Gateway.DisposeAsync();
        await Task.WhenAll(scratches.Select(scratch => scratch.DisposeAsync().AsTask()));
    }

    /// <summary>A sensor that the gateway knows only from the database.</summary>
    private static async Task ImportAsync(IMonitoringDatabase database)
    {
        var sensor = new SensorInfo(SensorInfo.IdOf("imported"), "imported", "file");
        using var samples = new SampleBatch(2);
        samples.Add(At(10), sensor.Id, 7);
        samples.Add(At(20), sensor.Id, 8);
        await using IMonitoringWriter writer = await database.OpenMonitoringWriterAsync(default);
        await writer.RegisterAsync([sensor], default);
        await writer.WriteAsync(new DeliveryKey("import", 0, 2), samples, default);
    }

    private Task PublishAsync(
        string name, (double Second, double Value)[] samples, params (double Second, string Kind, string Text)[] events) =>
        Gateway.PublishAsync(
            Gateway.Announce(name),
            samples.Select(each => (At(each.Second), each.Value)),
            [.. events.Select(each => (At(each.Second), each.Kind, each.Text))]);
}
