using SciTS.Gateway.Sources;

namespace SciTS.Gateway.Intake;

/// <summary>The receipts of rows that are not committed yet. All that arrives between two commits shares one.</summary>
internal sealed class PendingReceipts
{
    /// <summary>Several, if commits have failed.</summary>
    private readonly List<TaskCompletionSource> gathered = [];
    private TaskCompletionSource? arriving;
    private bool isClosed;

    public Receipt ForArrivingRows()
    {
        lock (gathered)
        {
            if (isClosed)
            {
                return new Receipt(Task.FromException(Stopped()));
            }

            arriving ??= new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
            return new Receipt(arriving.Task);
        }
    }

    /// <summary>The rows that have arrived so far are in the commit that comes next.</summary>
    public void Gather()
    {
        lock (gathered)
        {
            if (arriving is not null)
            {
                gathered.Add(arriving);
                arriving = null;
            }
        }
    }

    public void CompleteGathered()
    {
        lock (gathered)
        {
            gathered.ForEach(receipt => receipt.SetResult());
            gathered.Clear();
        }
    }

    /// <summary>No commit will come any more.</summary>
    public void Close()
    {
        lock (gathered)
        {
            Gather();
            gathered.ForEach(receipt => receipt.SetException(Stopped()));
            gathered.Clear();
            isClosed = true;
        }
    }

    private static IOException Stopped() => new("The gateway stopped before it could spool these values.");
}
