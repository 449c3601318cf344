using SciTS.Benchmark.Reports.Judging;

namespace SciTS.Benchmark.Reports.Page.Plotting;

/// <summary>Okabe and Ito's colours, which colour-blind readers can tell apart. A database has the same one in every report.</summary>
internal sealed class Palette
{
    private static readonly Dictionary<string, string> Own = new()
    {
        ["clickhouse"] = "#e69f00",
        ["influxdb"] = "#cc79a7",
        ["timescale"] = "#009e73",
        ["postgres"] = "#0072b2",
        ["duckdb"] = "#3d3d3d",
        ["null"] = "#b0b0b0",
    };

    private static readonly string[] Spare = ["#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#44aa99"];

    private readonly Dictionary<Contender, string> colours = [];

    public Palette(IEnumerable<Contender> contenders)
    {
        int spares = 0;
        foreach (Contender contender in contenders)
        {
            colours[contender] = Own.TryGetValue(contender.Run.Database, out string? own) && !colours.ContainsValue(own)
                ? own
                : Spare[spares++ % Spare.Length];
        }
    }

    public string this[Contender contender] => colours[contender];
}
