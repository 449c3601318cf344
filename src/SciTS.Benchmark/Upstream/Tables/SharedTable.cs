using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Running;
using SciTS.Benchmark.Verification;
using SciTS.Benchmark.Workloads;

namespace SciTS.Benchmark.Upstream.Tables;

/// <param name="Wrong">The query, and how its answer is wrong.</param>
internal readonly record struct AnswerStatus(bool IsUnverified, string? Wrong = null);

/// <summary>
/// A table of the original's verbs, which others may have made and filled. Rows are only ever added to it.
/// One that a verb made has a <see cref="VerbLedger"/>, by which its answers are checked.
/// </summary>
internal sealed class SharedTable(RunContext run)
{
    /// <summary>Nobody knows the table's size, so a scan gets the time for this many rows.</summary>
    private const long RowsToAllowFor = 1_000_000_000;

    private const int DrawsForKnownWindow = 20;

    private readonly Dictionary<string, long> unverified = [];
    private VerbLedger? ledger;
    private string whyNoLedger = "no verb of SciTS made the table, so it has no record of its rows";
    private bool exists;
    private Append? append;

    public RunContext Run => run;

    public bool AppendIsVerified { get; private set; }

    /// <summary>The rows that are being appended, and the first that is still to be written.</summary>
    public (DataSet Data, long Row) Next => (append!.Data, append.Rows);

    public IEnumerable<string> Doubts =>
        unverified.Select(why => $"{why.Value:N0} of the answers from {Name} are unverified: {why.Key}.");

    private string Name => run.Table.Name;

    private bool Discards => run.Database.Hosting == Hosting.Discard;

    private Deadline Scan => run.DeadlineFor(RowsToAllowFor);

    /// <summary>The ledger with what has been appended so far.</summary>
    private VerbLedger? Current => append is null ? ledger : ledger?.With(append.SoFar);

    /// <summary>Only looks, so that every table is known to be fit before any is changed.</summary>
    public async Task OpenAsync(bool mustExist, CancellationToken cancel)
    {
        TableState state = await run.Deadline.GetAsync(run.Admin.InspectAsync, cancel);
        exists = state.Exists || Discards;
        ledger = VerbLedger.Parse(state.Manifest);
        if (Discards)
        {
            whyNoLedger = "this target stores nothing";
        }

        if (!exists && mustExist)
        {
            string keys = run.Table.Layout == TableLayout.OriginalV2
                ? ", or correct DataDimensionsNrOptions and IngestionType"
                : "";
            throw Unfit($"has no table {Name}; fill it with write or populate first{keys}");
        }

        if (Manifest.Parse(state.Manifest) is not null)
        {
            throw Unfit($"has a {Name} table that belongs to scits run; drop it, or use another database");
        }
    }

    /// <param name="offset">Where the rows begin, counted from the data's start. Null for after the table's newest row.</param>
    public async Task BeginAppendAsync(DataSpec like, long? offset, long rows, CancellationToken cancel)
    {
        run.Begin($"preparing {Name}");
        if (!exists)
        {
            string manifest = VerbLedger.Empty.ToJson();
            await run.Deadline.RunAsync(token => run.Admin.CreateAsync(SortOrder.SensorTime, manifest, token), cancel);
            (exists, ledger) = (true, VerbLedger.Empty);
        }

        long? newest = await Scan.GetAsync(run.Admin.FindNewestAsync, cancel);
        // A script may have emptied the table, which leaves its manifest.
        if (ledger is not null && newest is null)
        {
            ledger = VerbLedger.Empty;
        }

        long start = like.StartMicros + (offset ?? OffsetAfter(newest, like));
        var data = new DataSet(like with
        {
            StartMicros = start,
            Rows = rows,
            Dimensions = run.Table.Dimensions,
            Seed = Hash.SeedFor(like.Seed, Hash.Use.Stretch, start),
        });
        if (data.Range.To > Micros.MaxTime)
        {
            throw Unfit($"has rows so late in {Name} that further ones would end after the year 2199; use another database");
        }

        bool isTaken = newest >= start && await HasRowsAsync(data.Range, cancel);
        if (isTaken)
        {
            run.Observer.Warn($"{Name} already has rows from {Micros.ToIso(start)} to {Micros.ToIso(data.Range.To)}. "
                + "The new ones are added, or in InfluxDB replace them, and that time stays unverified.");
        }
        else
        {
            ledger = ledger?.Without(data.Range);
        }

        // Saved as unknown first, which stays true if this process is stopped.
        append = new Append(data) { IsKnown = !isTaken && !Discards };
        await SaveAsync(ledger?.With(new AppendedRange(data.Range, Data: null)), cancel);
    }

    public void Advance(long rows, bool allAcknowledged)
    {
        append!.Rows += rows;
        append.IsKnown &= allAcknowledged;
    }

    /// <summary>Checks the appended rows, and only then names them in the ledger.</summary>
    /// <returns>How they differ, or null.</returns>
    public async Task<string?> EndAppendAsync(CancellationToken cancel)
    {
        string? difference = null;
        if (append!.SoFar.Data is DataSpec written)
        {
            run.Begin($"checking {written.Rows:N0} rows of {Name}");
            difference = await FindDifferenceAsync(written, append.Data.Range, cancel);
            AppendIsVerified = difference is null;
            append.IsKnown = AppendIsVerified;
        }

        (ledger, append) = (Current, null);
        if (AppendIsVerified)
        {
            await SaveAsync(ledger, cancel);
        }

        return difference;
    }

    /// <summary>
    /// A window where the ledger has rows. Without one, it starts on a whole hour of DaySpan, as in the original.
    /// </summary>
    public Query Pick(QuerySpec spec, VerbPlan plan, long number)
    {
        DataSpec data = plan.Data with { Seed = plan.WindowSeed, PeriodMicros = Micros.Hour };
        if (Current is not { Stretches: [_, ..] } known)
        {
            return new QueryPicker(spec, data, 0)
                .Anywhere(new TimeRange(data.StartMicros, data.StartMicros + (plan.Config.Days * Micros.Day)), number);
        }

        IEnumerable<Query> draws =
            from attempt in Enumerable.Range(0, DrawsForKnownWindow)
            let stretch = known.Draw(Hash.Of(data.Seed, Hash.Use.Stretch).With(number).With(attempt))
            let period = stretch.Data?.PeriodMicros ?? plan.Data.PeriodMicros
            select new QueryPicker(spec, data with { PeriodMicros = period }, attempt).Anywhere(stretch.Range, number);
        return draws.FirstOrDefault(query => known.Knows(query.Range)) ?? draws.First();
    }

    public async Task<AnswerStatus> JudgeAsync(Query query, QueryClient reader, CancellationToken cancel)
    {
        if (Current is not { Stretches: [_, ..] } known)
        {
            return Unverified(ledger is null ? whyNoLedger : "SciTS has written no rows to it");
        }

        if (!known.Knows(query.Range))
        {
            return Unverified("their windows cover time that was written twice, or by a call that did not finish");
        }

        if (reader.Answer.Count == reader.Room)
        {
            return Unverified($"the clients' answers together have over {WorkloadLimits.RowsPerAnswer:N0} values");
        }

        if (known.OracleFor(query.Range, run.Table.Dimensions).FirstDifference(query, reader.Answer) is not string difference)
        {
            return default;
        }

        if (!await WasChangedAsync(known, query.Range, cancel))
        {
            return new AnswerStatus(IsUnverified: false, $"{reader.Text}\n{difference}");
        }

        ledger = null;
        whyNoLedger = "rows have been added, changed or removed since SciTS wrote and checked them";
        return Unverified(whyNoLedger);
    }

    /// <summary>The start of the first period that neither a stored row nor an unfinished call reaches into.</summary>
    private long OffsetAfter(long? newest, DataSpec like)
    {
        long end = (ledger?.Stretches ?? []).Select(stretch => stretch.Range.To).Append(newest + 1 ?? 0).Max();
        return (Math.Max(0, end - like.StartMicros) + like.PeriodMicros - 1) / like.PeriodMicros * like.PeriodMicros;
    }

    private async Task<bool> HasRowsAsync(TimeRange range, CancellationToken cancel)
    {
        IReadOnlyList<SliceChecksum> slices =
            await Scan.GetAsync(token => run.Admin.ChecksumAsync(WorkloadLimits.Span, range, token), cancel);
        return slices.Count > 0;
    }

    /// <summary>Others may write to this table too, and then the answer is not the database's fault.</summary>
    private async Task<bool> WasChangedAsync(VerbLedger known, TimeRange window, CancellationToken cancel)
    {
        AppendedRange[] touched = known.Within(window);
        for (int i = 0; i < touched.Length; i++)
        {
            long next = i + 1 < touched.Length ? touched[i + 1].Range.From : window.To;
            TimeRange withGap = touched[i].Range with { To = Math.Max(touched[i].Range.To, next) };
            if (await FindDifferenceAsync(touched[i].Data!, withGap, cancel) is not null)
            {
                return true;
            }
        }

        return false;
    }

    private Task<string?> FindDifferenceAsync(DataSpec data, TimeRange within, CancellationToken cancel) =>
        new TableCheck(run.Database, run.Table, new DataSet(data), data.Rows) { Within = within }
            .FindDifferenceAsync(Scan, cancel);

    /// <summary>A table without a ledger gets none, since its manifest would be someone else's comment.</summary>
    private async Task SaveAsync(VerbLedger? changed, CancellationToken cancel)
    {
        if (changed is not null)
        {
            await run.Deadline.RunAsync(token => run.Admin.SetManifestAsync(changed.ToJson(), token), cancel);
        }
    }

    private AnswerStatus Unverified(string why)
    {
        unverified[why] = unverified.GetValueOrDefault(why) + 1;
        return new AnswerStatus(IsUnverified: true);
    }

    private DatabaseException Unfit(string why) => new(DatabaseFault.Setup, $"{run.Database.Address} {why}.");

    private sealed class Append(DataSet data)
    {
        public DataSet Data => data;

        /// <summary>How many have been sent.</summary>
        public long Rows { get; set; }

        /// <summary>Whether the range holds exactly those.</summary>
        public bool IsKnown { get; set; }

        public AppendedRange SoFar =>
            IsKnown && Rows > 0 ? AppendedRange.Of(data.Spec with { Rows = Rows }) : new AppendedRange(data.Range, Data: null);
    }
}
