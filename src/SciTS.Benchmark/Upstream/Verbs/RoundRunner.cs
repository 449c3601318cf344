using System.Diagnostics;
using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Measuring;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Running;
using SciTS.Benchmark.Upstream.Files;
using SciTS.Benchmark.Upstream.Tables;
using SciTS.Benchmark.Workloads;
using Activity = SciTS.Benchmark.Running.Activity;

namespace SciTS.Benchmark.Upstream.Verbs;

/// <summary>Runs and records the rounds of a verb. As in the original, a step's clients connect for that step alone.</summary>
internal sealed class RoundRunner(VerbPlan plan, MetricsFiles metrics, GlancesFile glances)
{
    private readonly List<RoundTotals> inOrder = [];
    private readonly Dictionary<string, RoundTotals> byLabel = [];
    private long questions;

    public IReadOnlyList<RoundTotals> Totals => inOrder;

    /// <summary>The database hangs or keeps failing.</summary>
    public bool GaveUp => inOrder.Exists(totals => totals.Recorder.GaveUp);

    /// <summary>Appends the step's rows. The clients take its batches in turn, so each has the same share.</summary>
    /// <param name="sweep">Null where each batch of a client is an iteration of its own.</param>
    public async Task WriteAsync(SharedTable table, IngestionSpec step, int? sweep, int? percentage, CancellationToken cancel)
    {
        RunContext run = table.Run;
        var round = new Round(Round.Ingestion, step.Clients, step.BatchSize, run.Table.Dimensions, percentage ?? 0);
        string label = Label(step.Describe(), table);
        RoundTotals totals = TotalsOf(table, StepResult.IngestionKind, label, step.Clients);
        Activity activity = run.Begin(label, step.Rows, "rows");
        (DataSet data, long firstRow) = table.Next;
        long acknowledged = 0;

        await using var writers = new ClientGroup<Client<ISampleWriter>>(step.Clients, run.NewWriter);
        await writers.EachInTurnAsync(writer => writer.ConnectAsync(cancel));
        glances.Watch(round);
        long start = Stopwatch.GetTimestamp();
        try
        {
            await writers.AllAtOnceAsync(WriteShareAsync);
        }
        finally
        {
            totals.Writing += Stopwatch.GetElapsedTime(start);
            table.Advance(step.Rows, allAcknowledged: acknowledged == step.Rows);
            metrics.Flush();
        }

        async Task WriteShareAsync(Client<ISampleWriter> writer, int index)
        {
            using var batch = new SampleBatch(step.BatchSize, round.Dimensions);
            long row = (long)index * step.BatchSize;
            for (long turn = 0; row < step.Rows && !totals.Recorder.GaveUp; turn++, row += (long)step.Clients * step.BatchSize)
            {
                cancel.ThrowIfCancellationRequested();
                long began = Stopwatch.GetTimestamp();
                data.Fill(batch, firstRow + row, (int)Math.Min(step.BatchSize, step.Rows - row));
                Operation operation = await writer.TimeAsync((connection, token) => connection.WriteAsync(batch, token), cancel);
                Interlocked.Add(ref acknowledged, operation.Failure is null ? batch.Count : 0);
                activity.Advance(batch.Count);
                totals.Recorder.Record(operation, batch.Count, measured: true);
                var range = new TimeRange(batch.Times[0], batch.Times[^1]);
                TimeSpan clientLatency = Stopwatch.GetElapsedTime(began, operation.End);
                metrics.Add(new RoundOperation(round, operation, batch.Count, clientLatency, range, sweep ?? turn));
            }
        }
    }

    /// <summary>For one query after another, all the clients ask at once, each about a window of its own.</summary>
    public async Task ReadAsync(
        SharedTable table, NamedQuery[] queries, int clients, int iteration, int? percentage, CancellationToken cancel)
    {
        RunContext run = table.Run;
        int room = WorkloadLimits.RowsPerAnswer / clients;
        await using var readers = new ClientGroup<QueryClient>(clients, number => new QueryClient(run, number) { Room = room });
        await readers.EachInTurnAsync(reader => reader.Client.ConnectAsync(cancel));
        foreach ((string name, QuerySpec spec) in queries.TakeWhile(_ => !GaveUp))
        {
            var round = new Round(name, clients, BatchSize: 0, run.Table.Dimensions, percentage ?? -1);
            string label = Label($"{spec.Describe()}, {IngestionSpec.Describe(clients)}", table);
            RoundTotals totals = TotalsOf(table, spec.Type.ToString(), label, clients);
            Query[] asked = [.. Enumerable.Range(0, clients).Select(_ => table.Pick(spec, plan, questions++))];
            glances.Watch(round);
            var answers = new RoundOperation[clients];
            await readers.AllAtOnceAsync(async (reader, index) =>
            {
                long began = Stopwatch.GetTimestamp();
                Operation operation = await reader.AskAsync(asked[index], cancel);
                answers[index] = new RoundOperation(
                    round, operation, reader.Rows, Stopwatch.GetElapsedTime(began, operation.End), asked[index].Range, iteration);
            });
            Array.ForEach(answers, metrics.Add);
            metrics.Flush();

            // Only now, so that checking one answer slows nobody's query.
            for (int i = 0; i < clients; i++)
            {
                Operation operation = answers[i].Operation;
                AnswerStatus status = default;
                if (operation.Failure is null)
                {
                    status = await table.JudgeAsync(asked[i], readers[i], cancel);
                }

                if (status.IsUnverified)
                {
                    totals.UnverifiedAnswers++;
                }

                totals.Recorder.Record(operation, answers[i].Rows, measured: true, status.Wrong);
            }
        }
    }

    private string Label(string work, SharedTable table) => plan.IsV2 ? $"{work}, dim {table.Run.Table.Dimensions}" : work;

    private RoundTotals TotalsOf(SharedTable table, string kind, string label, int clients)
    {
        if (!byLabel.TryGetValue(label, out RoundTotals? totals))
        {
            totals = new RoundTotals(new StepRecorder(table.Run.NameStep(kind, label, clients), table.Run.Log), table);
            byLabel[label] = totals;
            inOrder.Add(totals);
        }

        return totals;
    }
}
