using System.Diagnostics;
using System.Globalization;
using SciTS.Configuration.Text;

namespace SciTS.Bench;

/// <summary>Imports long files into ClickHouse with the real tool, timed from the start of its process to the end.</summary>
internal static class ImportBench
{
    private const int Sensors = 1_000;
    private const int Small = 1_000_000;
    private const int Large = 10_000_000;

    public static async Task RunAsync(Scoreboard scoreboard)
    {
        await MeasureAsync(scoreboard, "by time", (row, _) => (row / Sensors, row % Sensors));
        await MeasureAsync(scoreboard, "by sensor", (row, rows) => (row % (rows / Sensors), row / (rows / Sensors)));
    }

    private static async Task MeasureAsync(Scoreboard scoreboard, string order, Func<int, int, (int Second, int Sensor)> place)
    {
        (_, double small) = await ImportAsync(Small, place);
        (double rate, double large) = await ImportAsync(Large, place);
        scoreboard.AtMost(1.5, $"{order}: peak memory, 10M rows / 1M rows", large / small, $"{large:0} MB / {small:0} MB");
        scoreboard.AtLeast(1, $"{order}: million rows/s into clickhouse", rate / 1e6, $"{Figures.Number(Large / rate)} s");
    }

    private static async Task<(double RowsPerSecond, double PeakMegabytes)> ImportAsync(
        int rows, Func<int, int, (int Second, int Sensor)> place)
    {
        using var folder = new TempFolder();
        await using ScratchDatabase database = await ScratchDatabase.CreateAsync("clickhouse");
        Write(folder.PathOf("archive.csv"), rows, place);

        var clock = Stopwatch.StartNew();
        string[] import = [Path.Combine(AppContext.BaseDirectory, "scits.dll"), "import", "archive.csv", "--db", database.Url];
        using var scits = new ChildProcess("/usr/bin/time", ["--format=%M", "--output=peak", "dotnet", .. import], folder.Path);
        (await scits.FinishAsync()).Expect(0);
        double rate = rows / clock.Elapsed.TotalSeconds;

        using var query = ChildProcess.Scits(
            folder.Path, ["query", "Q3", "--function", "count", "--sensors", "*", "--db", database.Url]);
        string count = (await query.FinishAsync()).Expect(0).Output;
        return count == $"value\n{rows}\n"
            ? (rate, double.Parse(File.ReadAllText(folder.PathOf("peak")), CultureInfo.InvariantCulture) * 1024 / 1e6)
            : throw new InvalidOperationException($"The file has {rows} rows, but the database counts:\n{count}");
    }

    private static void Write(string path, int rows, Func<int, int, (int Second, int Sensor)> place)
    {
        var random = new Random(1);
        string[] times =
            [.. Enumerable.Range(0, rows / Sensors).Select(second => Micros.ToIso((1_640_995_200L + second) * Micros.Second))];
        using var file = new StreamWriter(path);
        file.Write("time,sensor,value\n");
        for (int row = 0; row < rows; row++)
        {
            (int second, int sensor) = place(row, rows);
            file.Write(string.Create(
                CultureInfo.InvariantCulture, $"{times[second]},plant.sensor{sensor},{random.Next(10_000_000) / 1e4}\n"));
        }
    }
}
