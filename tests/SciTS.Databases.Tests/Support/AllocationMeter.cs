namespace SciTS.Databases.Tests;

/// <summary>Counts what one asynchronous call allocates, on whichever threads it runs, while other tests run beside it.</summary>
internal sealed class AllocationMeter
{
    private static readonly AsyncLocal<AllocationMeter?> Current = new(OnSwitch);

    [ThreadStatic]
    private static long bytesAtSwitch;

    private long bytes;

    public static async Task<long> MeasureAsync(Func<Task> call)
    {
        var meter = new AllocationMeter();
        await Task.Run(async () =>
        {
            Current.Value = meter;
            await call();
            Current.Value = null;
        });
        return Interlocked.Read(ref meter.bytes);
    }

    private static void OnSwitch(AsyncLocalValueChangedArgs<AllocationMeter?> change)
    {
        long now = GC.GetAllocatedBytesForCurrentThread();
        if (change.PreviousValue is { } meter)
        {
            Interlocked.Add(ref meter.bytes, now - bytesAtSwitch);
        }

        bytesAtSwitch = now;
    }
}
