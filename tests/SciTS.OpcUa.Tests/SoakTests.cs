using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace SciTS.OpcUa.Tests;

/// <summary>It measures this whole process, so no other test may run beside it.</summary>
[CollectionDefinition(nameof(SoakTests), DisableParallelization = true)]
[Collection(nameof(SoakTests))]
public sealed class SoakTests : SourceTest
{
    private const int Sensors = 2_000;
    private const long Megabyte = 1 << 20;

    [Fact]
    public async Task Memory_and_descriptors_stay_flat_over_many_values_and_reconnects()
    {
        // AddressSanitizer holds freed memory back, which would look like growth.
        RunChildAs(NativePrograms.PathOf("scits-opcua"));
        Outlet.KeepsSamples = false;
        string[] options = ["--load", $"{Sensors}", "--rate", "50", .. OldHistory()];
        Plant plant = await StartPlantAsync(options);
        FaultyProxy proxy = Own(new FaultyProxy(plant.Port));
        Start(Loopback(proxy.Port));
        await ReceiveAsync(100_000);
        Usage first = Measure();
        await ReceiveAsync(500_000);
        AssertFlat(first, Measure(), pools: 4 * Megabyte);

        WeakReference firstConnection = SomethingOfThisConnection();
        for (int cuts = 0; cuts < 10; cuts++)
        {
            // A session goes on after a cut, and ends with its server.
            proxy.Cut();
            await (cuts % 3 == 1 ? plant.RestartAsync(options) : Task.CompletedTask);
            proxy.Resume();
            await UntilAsync(() => Status[SourceCounter.Reconnects] > cuts);
            // After a shorter connection, the pauses would grow.
            await Task.Delay(1_500);
        }

        await FreshValuesAsync(Sensors);
        // Pages of history stay in the pools, which have a bound of their own.
        AssertFlat(first, Measure(), pools: 32 * Megabyte);
        Assert.False(firstConnection.IsAlive);
        Assert.All(Children[..^1], child => Assert.False(Directory.Exists($"/proc/{child}")));
        Assert.Empty(Outlet.Gaps);
    }

    private static void AssertFlat(Usage before, Usage after, long pools)
    {
        Assert.Equal(before.ChildDescriptors, after.ChildDescriptors);
        Assert.InRange(after.ChildMemory, 0, before.ChildMemory + (8 * Megabyte));
        Assert.InRange(after.Descriptors, 0, before.Descriptors + 2);
        Assert.InRange(after.Memory, 0, before.Memory + pools);
    }

    /// <summary>Files are left out, since the runtime keeps each assembly open once it is loaded.</summary>
    private static int DescriptorsOf(int process) =>
        new DirectoryInfo($"/proc/{process}/fd").GetFileSystemInfos().Count(link => link.LinkTarget is [not '/', ..]);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private WeakReference SomethingOfThisConnection() => new(Outlet.Catalog[0]);

    private Task ReceiveAsync(long values)
    {
        long goal = Status[SourceCounter.Received] + values;
        return UntilAsync(() => Status[SourceCounter.Received] >= goal);
    }

    private Usage Measure()
    {
        using var child = Process.GetProcessById(Children[^1]);
        return new Usage(
            child.WorkingSet64, DescriptorsOf(child.Id), GC.GetTotalMemory(true), DescriptorsOf(Environment.ProcessId));
    }

    private sealed record Usage(long ChildMemory, int ChildDescriptors, long Memory, int Descriptors);
}
