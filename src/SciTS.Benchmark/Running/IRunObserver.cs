namespace SciTS.Benchmark.Running;

/// <summary>Whoever shows a run to the user.</summary>
public interface IRunObserver
{
    /// <summary>The activity lasts until the next one begins.</summary>
    void Begin(Activity activity);

    void Warn(string warning);
}

/// <param name="total">0 for work whose size is not known.</param>
public sealed class Activity(string title, long total = 0, string unit = "")
{
    private long done;

    public string Title => title;

    public long Total => total;

    public string Unit => unit;

    public long Done => Interlocked.Read(ref done);

    public void Advance(long amount) => Interlocked.Add(ref done, amount);
}
