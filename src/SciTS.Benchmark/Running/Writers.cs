using System.Collections.Concurrent;
using System.Diagnostics;
using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Running;

/// <summary>Told of every batch, acknowledged or failed. Returns false to stop all the clients.</summary>
internal delegate bool BatchListener(Operation operation, SampleBatch batch);

/// <summary>The writing clients of one ingestion, each with its own connection and batch.</summary>
internal sealed class Writers(RunContext run, IngestionSpec spec) : IAsyncDisposable
{
    /// <summary>Timers can be several milliseconds late, which would count as latency. A sleep is more exact.</summary>
    private static readonly TimeSpan TimerSlack = TimeSpan.FromMilliseconds(5);

    private readonly Client<ISampleWriter>[] clients = [.. Enumerable.Range(1, spec.Clients).Select(run.NewWriter)];

    private long generatingTicks;
    private volatile bool stopped;

    /// <summary>The time that all clients together spent making rows, since the last <see cref="WriteAsync"/> began.</summary>
    public TimeSpan Generating => Stopwatch.GetElapsedTime(0, generatingTicks);

    public async Task ConnectAsync(CancellationToken cancel)
    {
        foreach (Client<ISampleWriter> client in clients)
        {
            await client.ConnectAsync(cancel);
        }
    }

    /// <param name="rate">Rows per second for an open loop, in which latency counts from when a batch was due.</param>
    public Task WriteAsync(BatchQueue queue, double? rate, BatchListener listener, CancellationToken cancel)
    {
        generatingTicks = 0;
        stopped = false;
        long start = Stopwatch.GetTimestamp();
        return Task.WhenAll(clients.Select(client => Task.Run(() => WriteShareAsync(client), cancel)));

        async Task WriteShareAsync(Client<ISampleWriter> client)
        {
            using var batch = new SampleBatch(spec.BatchSize, run.Table.Dimensions);
            while (!stopped && queue.TryTake(out RowRange rows))
            {
                cancel.ThrowIfCancellationRequested();
                Generate(batch, rows);
                long? due = start + (long?)((rows.End - queue.FirstRow) / rate * Stopwatch.Frequency);
                await WaitUntilAsync(due ?? 0, cancel);

                Operation operation = await client.TimeAsync((writer, token) => writer.WriteAsync(batch, token), cancel);
                if (operation.Failure is null)
                {
                    queue.Acknowledge(rows);
                }

                if (!listener(operation with { Start = due ?? operation.Start }, batch))
                {
                    stopped = true;
                }
            }
        }
    }

    /// <returns>The first batch that failed, at which it stops, or null.</returns>
    public async Task<Operation?> WriteUnmeasuredAsync(string title, long rows, CancellationToken cancel)
    {
        Activity activity = run.Begin(title, rows, "rows");
        var failures = new ConcurrentQueue<Operation>();
        await WriteAsync(new BatchQueue(0, rows, spec.BatchSize), rate: null, (operation, batch) =>
        {
            activity.Advance(batch.Count);
            if (operation.Failure is not null)
            {
                failures.Enqueue(operation);
            }

            return failures.IsEmpty;
        }, cancel);
        return failures.TryPeek(out Operation first) ? first : null;
    }

    public async ValueTask DisposeAsync()
    {
        foreach (Client<ISampleWriter> client in clients)
        {
            await client.DisposeAsync();
        }
    }

    private void Generate(SampleBatch batch, RowRange rows)
    {
        long start = Stopwatch.GetTimestamp();
        run.Data.Fill(batch, rows.First, rows.Count);
        Interlocked.Add(ref generatingTicks, Stopwatch.GetTimestamp() - start);
    }

    private static async ValueTask WaitUntilAsync(long timestamp, CancellationToken cancel)
    {
        while (Stopwatch.GetElapsedTime(Stopwatch.GetTimestamp(), timestamp) is { Ticks: > 0 } left)
        {
            if (left > 2 * TimerSlack)
            {
                await Task.Delay(left - TimerSlack, cancel);
            }
            else
            {
                Thread.Sleep(1);
            }
        }
    }
}
