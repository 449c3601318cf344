using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Workloads;
using SciTS.Common.Text;
using SciTS.Common.Xml;

namespace SciTS.Benchmark.Upstream;

/// <summary>Turns an App.config of the original SciTS into a workload: its ingestion sweep, then its queries.</summary>
internal static class UpstreamReader
{
    public static WorkloadFile Read(ConfigFile file, Action<string>? checkDatabase)
    {
        ConfigElement keys = ReadKeys(file);
        int sensors = keys.Required("SensorNumber", Limits.SensorNumber, 1);
        int days = keys.Required("DaySpan", Parse.Count(1, (int)(Limits.Span / Micros.Day)), 1);
        int retries = keys.Required("TestRetries", Limits.TestRetries, 1);
        // Only v2 has a time step. It writes one batch per client and retry; v1 does so for each day.
        long? step = keys.Optional("RegularTsScaleMilliseconds", Parse.SpanIn(Micros.Millisecond, 1, Micros.Day));
        IngestionSpec[] sweep = IngestionReader.ReadSweep(keys, usualBatches: step is null ? (long)days * retries : retries);

        long rows = sweep.Select(spec => spec.Rows).DefaultIfEmpty(1).Max();
        long rounds = ((rows - 1) / sensors) + 1;
        DataSpec data = DataReader.Checked(keys, new DataSpec
        {
            Sensors = sensors,
            Rows = rows,
            StartMicros = keys.Optional("StartTime", Parse.Time, DataReader.DefaultStart),
            PeriodMicros = step ?? Math.Max(1, days * Micros.Day / rounds),
            Generator = keys.Optional("Generator", Parse.Choice<GeneratorKind>, GeneratorKind.Uniform),
            Seed = keys.Optional("Seed", Limits.Seed, 1),
            Timestamps = keys.Optional("IngestionType", Parse.Choice<Timestamps>, Timestamps.Regular),
        });

        if (keys.Optional("DataDimensionsNrOptions", Parse.ListOf(Parse.Count(1, int.MaxValue)), [1]) is not [1])
        {
            keys.Warn("DataDimensionsNrOptions is left out. Every row has one value.");
        }

        var workload = new Workload
        {
            Name = Path.GetFileNameWithoutExtension(file.Path),
            Data = data,
            SortOrder = keys.Optional("SortOrder", Parse.Choice<SortOrder>, SortOrder.SensorTime),
            TimeoutMicros = keys.Optional("Timeout", Limits.Timeout, Workload.DefaultTimeout),
            Ingestions = sweep,
            Queries = [.. UpstreamQueries.Read(keys, keys.IsSound ? data : null).Select(query => query with { Repeats = retries })],
        };
        return new WorkloadFile(workload, UpstreamTarget.Read(keys, checkDatabase), keys.Secret<Uri?>("GlancesUrl", Parse.HttpUrl, null), file.Warnings);
    }

    /// <summary>The add elements as the attributes of one element. Keys that no workload needs are left alone, as the original does.</summary>
    private static ConfigElement ReadKeys(ConfigFile file)
    {
        file.Root.IgnoreUnread();
        ConfigElement section = file.Root.Child("appSettings");
        var keys = new List<Setting>();
        foreach (ConfigElement add in section.Children("add"))
        {
            if (add.Literal("key") is not { } key || add.Literal("value") is not { } value)
            {
                add.Report("<add> needs both key and value.");
            }
            else if (!string.IsNullOrWhiteSpace(value.Value))
            {
                keys.Add(value with { Name = key.Value.Trim() });
            }
        }

        return section.With(keys);
    }
}
