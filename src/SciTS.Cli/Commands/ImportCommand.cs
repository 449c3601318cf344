using System.CommandLine;
using System.Text;
using SciTS.Archive.Importing;
using SciTS.Benchmark.Running;
using SciTS.Cli.Output;
using SciTS.Cli.Registry;
using SciTS.Recordings;
using Forms = SciTS.Configuration.Text.Parse;

namespace SciTS.Cli.Commands;

internal sealed class ImportCommand : Command
{
    private const int SensorsNamed = 5;

    private readonly Argument<string> file = new("FILE")
    {
        Description = "A CSV file, plain or packed with gzip: time, sensor and value, or time and a column for each sensor.",
    };

    private readonly Option<string> database =
        new("--db") { HelpName = "DB", Description = "The database's URL.", Required = true };
    private readonly Option<string> prefix =
        new("--prefix") { HelpName = "TEXT", Description = "Goes in front of each sensor's name." };
    private readonly Flag<string> zone = new(
        "--timezone", "ZONE", "The zone of times that name none, such as Europe/Berlin or +01:00; by default UTC.",
        RecordingOptions.Zone);

    private readonly Flag<DateOrder> dateOrder = Choice<DateOrder>("--date-order", "How to read a date such as 01/02/03.");
    private readonly Flag<DecimalMark> decimalMark = Choice<DecimalMark>("--decimal-mark", "How to read a number such as 1,234.");
    private readonly Flag<TimeUnit> timeUnit = Choice<TimeUnit>("--time-unit", "What a time counts that is a plain number.");
    private readonly Flag<RepeatedHour> repeatedHour =
        Choice<RepeatedHour>("--repeated-hour", "Which hour is meant when the clocks go back.");

    private readonly Flag<Layout> layout = Choice<Layout>("--layout", "Whether a row has one sensor (long) or many (wide).");
    private readonly Flag<Encoding> encoding = new(
        "--encoding", "NAME", "The file's encoding, such as windows-1250, if it is not Unicode or Windows-1252.", Forms.Encoding);

    private readonly Flag<long> timeout = DatabaseTimeout.Flag("How long one request to the database may take.");

    public ImportCommand()
        : base("import", "Store a CSV recording in the monitoring tables, each sample once.")
    {
        Add(file);
        Array.ForEach<Option>(
            [database, prefix, zone, dateOrder, decimalMark, timeUnit, repeatedHour, layout, encoding, timeout], Add);
        SetAction(RunAsync);
    }

    private static Flag<T> Choice<T>(string name, string description)
        where T : struct, Enum =>
        new(name, string.Join('|', Enum.GetNames<T>()).ToLowerInvariant(), description, Forms.Choice<T>);

    private static void Print(ImportReport report)
    {
        string names = string.Join(", ", report.Sensors.Take(SensorsNamed).Select(sensor => Phrases.Quote(sensor.Name)));
        string more = report.Sensors.Count > SensorsNamed ? ", ..." : "";
        Line("sensors", report.Sensors.Count == 0 ? 0 : $"{report.Sensors.Count} ({names}{more})");
        if (report.Times is (long first, long last))
        {
            Line("times", $"{Micros.ToIso(first)} to {Micros.ToIso(last)}");
        }

        Line("stored", report.Stored);
        Line("already stored", report.AlreadyStored);
        Line("repeats", report.Repeats);
        Line("conflicts", report.Conflicts);
        Line("unusable cells", report.Diagnostics.UnusableCells);
        Line("empty cells", report.Diagnostics.EmptyCells);

        static void Line(string name, object figure) => Console.WriteLine($"{name,-16}{figure}");
    }

    private async Task RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        var options = new RecordingOptions
        {
            TimeZone = zone.IsIn(parsed) ? zone.ValueIn(parsed) : null,
            DateOrder = dateOrder.GivenIn(parsed),
            DecimalMark = decimalMark.GivenIn(parsed),
            TimeUnit = timeUnit.GivenIn(parsed),
            RepeatedHour = repeatedHour.GivenIn(parsed),
            Layout = layout.GivenIn(parsed),
            Encoding = encoding.IsIn(parsed) ? encoding.ValueIn(parsed) : null,
        };
        IMonitoringDatabase tables = KnownDatabases.All.ResolveMonitoring(parsed.GetRequiredValue(database));

        ImportReport report;
        using (var display = new ProgressDisplay())
        {
            var importer = new Importer(tables, Micros.ToTimeSpan(timeout.ValueIn(parsed)), new Observer(display))
            {
                Prefix = parsed.GetValue(prefix) ?? "",
            };
            report = await importer.RunAsync(parsed.GetRequiredValue(file), options, cancel);
        }

        Print(report);
    }

    private sealed class Observer(ProgressDisplay display) : IImportObserver
    {
        public Action<long> Begin(string title, long total, string unit)
        {
            var activity = new Activity(title, total, unit);
            display.Begin(activity);
            return activity.Advance;
        }

        public void Warn(string warning) => display.Warn(warning);
    }
}
