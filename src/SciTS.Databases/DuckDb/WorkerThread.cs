using System.Collections.Concurrent;

namespace SciTS.Databases.DuckDb;

/// <summary>
/// The thread of one connection. DuckDB works on whichever thread calls it, so many writers would starve the thread pool,
/// and a new thread for each batch would cost a fifth of the rate.
/// </summary>
internal sealed class WorkerThread : TaskScheduler, IDisposable
{
    /// <summary>The caller goes on elsewhere, so its own work never holds up this thread.</summary>
    private const TaskCreationOptions Options =
        TaskCreationOptions.HideScheduler | TaskCreationOptions.RunContinuationsAsynchronously;

    private readonly BlockingCollection<Task> calls = [];

    public WorkerThread() => new Thread(Work) { IsBackground = true, Name = "DuckDB" }.Start();

    public Task RunAsync(Func<Task> call) => Task.Factory.StartNew(call, CancellationToken.None, Options, this).Unwrap();

    public void Dispose() => calls.CompleteAdding();

    protected override void QueueTask(Task task) => calls.Add(task);

    protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) => false;

    protected override IEnumerable<Task> GetScheduledTasks() => calls.ToArray();

    private void Work()
    {
        foreach (Task call in calls.GetConsumingEnumerable())
        {
            TryExecuteTask(call);
        }
    }
}
