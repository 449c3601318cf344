using SciTS.Benchmark.Reports.Judging;
using SciTS.Reporting;

namespace SciTS.Benchmark.Reports.Page.Plotting;

/// <summary>Gives each database the same colour in every report. A second run of it gets a spare one.</summary>
internal sealed class Palette
{
    private static readonly Dictionary<string, string> Own = new()
    {
        ["clickhouse"] = Colours.Orange,
        ["influxdb"] = Colours.Pink,
        ["timescale"] = Colours.Green,
        ["postgres"] = Colours.Blue,
        ["duckdb"] = Colours.DarkGrey,
        ["null"] = Colours.LightGrey,
    };

    private readonly Dictionary<Contender, string> colours = [];

    public Palette(IEnumerable<Contender> contenders)
    {
        int spares = 0;
        foreach (Contender contender in contenders)
        {
            if (Own.TryGetValue(contender.Run.Database, out string? own) && !colours.ContainsValue(own))
            {
                colours[contender] = own;
            }
            else
            {
                colours[contender] = Colours.Spare[spares % Colours.Spare.Count];
                spares++;
            }
        }
    }

    public string this[Contender contender] => colours[contender];
}
