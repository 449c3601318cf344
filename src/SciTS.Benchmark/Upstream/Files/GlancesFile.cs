using SciTS.Benchmark.Running;
using SciTS.Glances;

namespace SciTS.Benchmark.Upstream.Files;

/// <summary>Polls Glances into the original's CSV file beside a verb, which it never fails.</summary>
internal sealed class GlancesFile : IAsyncDisposable
{
    private const string V1Start = "Timestamp,Database,Operation,ClientsNumber,BatchSize,SensorsNumber";
    private const string V2Start =
        "Timestamp,Database,Operation,ClientsNumber,BatchSize,Dimensions,Percentage,SensorsNumber,Mode";

    /// <summary>Glances answers from its cache until a whole second has passed.</summary>
    private static readonly TimeSpan CacheTime = TimeSpan.FromSeconds(1);

    private static readonly TimeSpan RequestTimeout = TimeSpan.FromSeconds(5);

    private readonly CancellationTokenSource stop = new();
    private readonly HashSet<string> warned = [];
    private readonly VerbPlan plan;
    private readonly string target;
    private readonly IRunObserver observer;
    private readonly AppendedCsv? csv;
    private Task? polling;
    private volatile Round? round;
    private volatile bool paused;

    public GlancesFile(VerbPlan plan, string target, IRunObserver observer)
    {
        this.plan = plan;
        this.target = target;
        this.observer = observer;
        string[] columns = [.. (plan.IsV2 ? V2Start : V1Start).Split(','), .. GlancesSample.Columns(plan.IsV2)];
        csv = plan.Glances is null ? null : new AppendedCsv("GlancesOutput", plan.Glances.Path, columns, observer);
    }

    public IEnumerable<string> Paths => csv is null ? [] : [csv.Path];

    /// <summary>Records the samples from now on under this round.</summary>
    public void Watch(Round current)
    {
        (round, paused) = (current, false);
        if (polling is null && plan.Glances is GlancesSettings settings)
        {
            polling = Task.Run(() => PollAsync(settings));
        }
    }

    public void Pause() => paused = true;

    public async ValueTask DisposeAsync()
    {
        await stop.CancelAsync();
        if (polling is not null)
        {
            await polling;
        }

        csv?.Dispose();
        stop.Dispose();
    }

    /// <summary>Even the shortest verb gets one row.</summary>
    private async Task PollAsync(GlancesSettings settings)
    {
        using var glances = new GlancesClient(settings.Url, RequestTimeout);
        // The first sample's counters cover the unknown time since anyone last asked, so it is left out.
        bool isPrimed = false, anyRow = false;
        do
        {
            bool wasPrimed = isPrimed;
            Round during = round!;
            GlancesSample? sample = await SampleAsync(glances, settings);
            isPrimed = sample is not null;
            if (sample is not null && wasPrimed && !(paused && anyRow))
            {
                anyRow = true;
                Write(sample, during);
            }

            bool owesRow = isPrimed && !anyRow;
            Task pause = owesRow ? Task.Delay(CacheTime) : Task.Delay(settings.Period, stop.Token);
            await pause.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
        while (!stop.IsCancellationRequested || (isPrimed && !anyRow));
    }

    private async Task<GlancesSample?> SampleAsync(GlancesClient glances, GlancesSettings settings)
    {
        try
        {
            GlancesSample sample = await GlancesSample.ReadAsync(glances, settings.Choices);
            sample.Missing.ForEach(
                key => WarnOnce($"Glances does not know {settings.Choices[key]}, so its columns are empty. Correct {key}."));
            return sample;
        }
        catch (Exception error) when (error is GlancesException or InvalidOperationException)
        {
            WarnOnce($"Glances at {glances.Address} gives no figures; check GlancesUrl, and start it with glances -w. "
                + $"The run goes on, without rows in {settings.Path} until it answers.");
            return null;
        }
    }

    private void Write(GlancesSample sample, Round during)
    {
        try
        {
            csv!.Add(column => column switch
            {
                "Timestamp" => MetricsFiles.EpochOf(Micros.Now, plan),
                "Database" => target,
                "Operation" => during.Operation,
                "ClientsNumber" => during.Clients,
                "BatchSize" => during.BatchSize,
                "Dimensions" => during.Dimensions,
                "Percentage" => during.Percentage,
                "SensorsNumber" => plan.Data.Sensors,
                "Mode" => plan.Mode,
                _ => sample[column],
            });
            csv.Flush();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            WarnOnce($"{csv!.Path} cannot be written, so the run goes on without system metrics. {error.Message}");
        }
    }

    private void WarnOnce(string warning)
    {
        if (warned.Add(warning))
        {
            observer.Warn(warning);
        }
    }
}
