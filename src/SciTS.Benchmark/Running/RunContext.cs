using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Measuring;

namespace SciTS.Benchmark.Running;

/// <summary>What all the steps on one database share.</summary>
internal sealed record RunContext(
    IBenchmarkDatabase Database, IDataSet Data, TimeSpan Timeout, OperationLog Log, IRunObserver Observer)
{
    private const double SlowestScanValuesPerSecond = 50_000;

    private readonly Dictionary<string, int> labelUses = [];

    public SampleTable Table { get; init; } = SampleTable.BenchmarkWith(Data.Spec.Dimensions);

    public IBenchmarkTable Admin => Database.Administer(Table);

    public Deadline Deadline => new(Database, Timeout);

    /// <summary>For work that touches every row, and so takes longer as the table grows.</summary>
    public Deadline DeadlineFor(long rows)
    {
        double seconds = Timeout.TotalSeconds + (rows / SlowestScanValuesPerSecond * Table.Dimensions);
        return new Deadline(Database, TimeSpan.FromSeconds(Math.Min(seconds, TimeSpan.FromDays(30).TotalSeconds)));
    }

    public Client<ISampleWriter> NewWriter(int number) => new(number, token => Database.OpenWriterAsync(Table, token), Deadline);

    public Activity Begin(string title, long total = 0, string unit = "")
    {
        var activity = new Activity($"{Database.Name}: {title}", total, unit);
        Observer.Begin(activity);
        return activity;
    }

    public StepIdentity NameStep(string kind, string description, int clients, int? batchSize = null)
    {
        int use = labelUses.GetValueOrDefault(description) + 1;
        labelUses[description] = use;
        return new StepIdentity(Database.Name, kind, use == 1 ? description : $"{description} #{use}", clients, batchSize);
    }
}
