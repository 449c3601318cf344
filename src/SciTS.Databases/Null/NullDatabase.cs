namespace SciTS.Databases.Null;

/// <summary>Discards everything, which shows what the client alone costs.</summary>
internal sealed class NullDatabase(DatabaseKind kind) : IBenchmarkDatabase, IBenchmarkTable, ISampleWriter, IQueryReader
{
    public DatabaseKind Kind => kind;

    public string Address => kind.Name;

    public Task<ServerInfo> InspectAsync(CancellationToken cancel) =>
        Answer(new ServerInfo("none", Durable: false, new Dictionary<string, string>(), ["Every batch is discarded."]), cancel);

    public IBenchmarkTable Administer(SampleTable table) => this;

    public Task<ISampleWriter> OpenWriterAsync(SampleTable table, CancellationToken cancel) =>
        Answer<ISampleWriter>(this, cancel);

    public Task<IQueryReader> OpenReaderAsync(SampleTable table, CancellationToken cancel) => Answer<IQueryReader>(this, cancel);

    Task<TableState> IBenchmarkTable.InspectAsync(CancellationToken cancel) =>
        Answer(new TableState(Exists: false, Manifest: null), cancel);

    public Task CreateAsync(SortOrder order, string manifest, CancellationToken cancel) => Done(cancel);

    public Task<string> DescribeAsync(CancellationToken cancel) => Answer("", cancel);

    public Task SetManifestAsync(string manifest, CancellationToken cancel) => Done(cancel);

    public Task<IReadOnlyList<SliceChecksum>> ChecksumAsync(long sliceLength, TimeRange? within, CancellationToken cancel) =>
        Answer<IReadOnlyList<SliceChecksum>>([], cancel);

    public Task<long?> FindNewestAsync(CancellationToken cancel) => Answer<long?>(null, cancel);

    public Task<DiskUsage> SettleAsync(TimeSpan patience, CancellationToken cancel) =>
        Answer(new DiskUsage(Bytes: null, Settled: true), cancel);

    public Task DropAsync(CancellationToken cancel) => Done(cancel);

    public Task WriteAsync(SampleBatch batch, CancellationToken cancel) => Done(cancel);

    public string TextOf(Query query) => "";

    public Task ReadAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel) => Done(cancel);

    public ValueTask DisposeAsync() => ValueTask.CompletedTask;

    private static Task Done(CancellationToken cancel) =>
        cancel.IsCancellationRequested ? Task.FromCanceled(cancel) : Task.CompletedTask;

    private static Task<T> Answer<T>(T answer, CancellationToken cancel) =>
        cancel.IsCancellationRequested ? Task.FromCanceled<T>(cancel) : Task.FromResult(answer);
}
