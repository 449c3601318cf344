using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Workloads;
using SciTS.Configuration.Text;
using SciTS.Configuration.Xml;

namespace SciTS.Benchmark.Upstream;

/// <summary>A verb of the original SciTS, with all that its App.config says about it.</summary>
public sealed class VerbPlan
{
    private const string UsualFile = "App.config";

    private VerbPlan(Verb verb, ConfigFile file, Timestamps? timestamps)
    {
        Verb = verb;
        Config = new UpstreamFile(file, isVerb: true);
        ConfigElement keys = Config.Keys;
        Data = Config.Data with { Timestamps = timestamps ?? Config.Data.Timestamps, SinglePrecision = !IsV2 };
        Populated = FindPopulatedSpan();
        Percentages = ReadPercentages();
        DataSpecReader.Checked(keys, Data with { StartMicros = Data.StartMicros + (Populated?.From ?? 0), Rows = RowsPerTable });

        Queries = ReadQueries();
        AggregationHours = Queries is []
            ? 0
            : (double)keys.Optional("AggregationIntervalHour", WorkloadLimits.AggregationIntervalHour, Micros.Hour) / Micros.Hour;
        // Scripts call read over and over, and each time expect windows that are not in the caches yet.
        WindowSeed = keys.Has("Seed") ? Data.Seed : Random.Shared.NextInt64();
        bool isMeasured = verb.Kind != VerbKind.Populate || Populated is not null;
        MetricsPath = isMeasured ? keys.Required("MetricsCSVPath", Parse.Text, "") : null;
        Glances = isMeasured ? GlancesSettings.Read(keys) : null;
        Warnings = file.Warnings;
    }

    /// <summary>The target's URL, or nothing when --db replaces it.</summary>
    public IReadOnlyList<string> Databases { get; private set; } = [];

    public IReadOnlyList<string> Warnings { get; }

    internal Verb Verb { get; }

    internal UpstreamFile Config { get; }

    internal bool IsV2 => Config.IsV2;

    /// <summary>What all the verb's rows have in common. Each table and call has its own start, length and values.</summary>
    internal DataSpec Data { get; }

    /// <summary>The time to fill, counted from StartTime. Null if the verb writes the sweep instead.</summary>
    internal TimeRange? Populated { get; }

    /// <summary>The sweep runs once for each. Null stands for queries without a limit of their own.</summary>
    internal int?[] Percentages { get; }

    internal NamedQuery[] Queries { get; }

    internal double AggregationHours { get; }

    internal long WindowSeed { get; }

    /// <summary>Null for v1's populate, which records nothing.</summary>
    internal string? MetricsPath { get; }

    internal GlancesSettings? Glances { get; }

    internal bool Writes => Verb.Kind != VerbKind.Read;

    internal string Mode => $"{Verb.Mode}_{Data.Timestamps.ToString().ToLowerInvariant()}";

    /// <summary>How often the sweep runs. In v1 the retries are batches of each step.</summary>
    internal int Sweeps => IsV2 ? Config.Retries : 1;

    internal long RowsPerTable => Populated is TimeRange span
        ? long.CreateSaturating((Int128)Math.Max(1, (span.To - span.From) / Data.PeriodMicros) * Data.Sensors)
        : long.CreateSaturating(
            Config.Sweep.Aggregate(Int128.Zero, (rows, step) => rows + step.Rows) * Sweeps * Percentages.Length);

    /// <param name="words">Those after the verb: regular or irregular, and a target.</param>
    /// <param name="path">Null for App.config in the current folder.</param>
    /// <param name="checkDatabase">
    /// Throws <see cref="BadInputException"/> for a URL that it refuses. Null when --db is given.
    /// </param>
    public static VerbPlan Read(
        string verb, string[] words, string? path, IEnumerable<string> overrides, Action<string>? checkDatabase)
    {
        Verb parsed = Verb.Of(verb);
        ILookup<bool, string> isTimestamps =
            words.ToLookup(word => Enum.GetNames<Timestamps>().Contains(word, StringComparer.OrdinalIgnoreCase));
        if (isTimestamps[true].Count() > 1 || isTimestamps[false].Count() > (checkDatabase is null ? 0 : 1))
        {
            throw new BadInputException(
                $"{verb} takes regular or irregular, and then one target: the original's name for it, or --db.");
        }

        var file = new ConfigFile(path ?? FindUsualFile(), overrides);
        var plan = new VerbPlan(
            parsed, file, isTimestamps[true].Select(word => (Timestamps?)Parse.Choice<Timestamps>(word)).FirstOrDefault());
        plan.Databases = UpstreamTarget.Read(plan.Config.Keys, checkDatabase, isTimestamps[false].FirstOrDefault());
        file.ThrowIfMistaken();
        return plan;
    }

    internal SampleTable TableWith(int dimensions) =>
        IsV2 ? SampleTable.OriginalV2(dimensions, Data.Timestamps == Timestamps.Regular) : SampleTable.OriginalV1;

    private static string FindUsualFile()
    {
        if (File.Exists(UsualFile))
        {
            return UsualFile;
        }

        var anyCase = new EnumerationOptions { MatchCasing = MatchCasing.CaseInsensitive };
        string? found = Directory.EnumerateFiles(".", UsualFile, anyCase).FirstOrDefault();
        return found ?? throw new BadInputException(
            $"There is no {UsualFile} in {Environment.CurrentDirectory}. Name one with --config FILE.");
    }

    private TimeRange? FindPopulatedSpan() => Verb switch
    {
        { Kind: not VerbKind.Populate } => null,
        { Span: TimeRange span } => span,
        _ => IsV2 ? new TimeRange(0, Micros.Day) : null,
    };

    private int?[] ReadPercentages() => Verb switch
    {
        { Kind: not VerbKind.MixedLimited } => [null],
        { Percentage: int only } => [only],
        _ => [.. Config.Keys.Required("MixedWLPercentageOptions", Parse.ListOf(Verb.Percent), [])],
    };

    private NamedQuery[] ReadQueries()
    {
        UpstreamQueries.Kind[] kinds = Verb.Kind switch
        {
            VerbKind.Read or VerbKind.Consecutive => UpstreamQueries.Listed(Config.Keys),
            VerbKind.MixedAggregates => UpstreamQueries.Listed(Config.Keys).SequenceEqual(UpstreamQueries.All)
                ? UpstreamQueries.All
                : UpstreamQueries.Agg,
            VerbKind.MixedLimited => [UpstreamQueries.RawAllLimited],
            _ => [],
        };

        // What the table holds is not the file's to say, so the queries are checked against no data set.
        return UpstreamQueries.Read(Config, new QuerySpecReader(data: null, firstSensor: 0), kinds);
    }
}
