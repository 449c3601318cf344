using System.Text.Json;
using SciTS.Benchmark.Generators;
using SciTS.Benchmark.Results;
using SciTS.Benchmark.Verification;

namespace SciTS.Benchmark.Upstream.Tables;

/// <summary>What one call of a verb appended.</summary>
/// <param name="Data">Null if nobody knows what the range holds.</param>
internal sealed record AppendedRange(TimeRange Range, DataSpec? Data)
{
    public static AppendedRange Of(DataSpec data) => new(new DataSet(data).Range, data);
}

/// <summary>The manifest of a table that a verb made: all that verbs have appended to it since, in that order.</summary>
internal sealed record VerbLedger(int ScitsLedger, IReadOnlyList<AppendedRange> Stretches)
{
    public const int CurrentFormat = 1;

    /// <summary>InfluxDB keeps the manifest in a string of at most 64 kB.</summary>
    private const int MostStretches = 100;

    public static VerbLedger Empty { get; } = new(CurrentFormat, []);

    /// <returns>Null for any other text, a later format included.</returns>
    public static VerbLedger? Parse(string? text)
    {
        try
        {
            VerbLedger? ledger = JsonSerializer.Deserialize<VerbLedger>(text ?? "", ResultsJson.Options);
            return ledger is { ScitsLedger: CurrentFormat, Stretches: not null } ? ledger : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    public string ToJson() => JsonSerializer.Serialize(this, ResultsJson.Options);

    /// <summary>When there are too many, the two oldest become one whose rows are unknown.</summary>
    public VerbLedger With(AppendedRange latest)
    {
        if (Stretches.Count < MostStretches)
        {
            return this with { Stretches = [.. Stretches, latest] };
        }

        (TimeRange first, TimeRange second) = (Stretches[0].Range, Stretches[1].Range);
        var both = new TimeRange(Math.Min(first.From, second.From), Math.Max(first.To, second.To));
        var forgotten = new AppendedRange(both, Data: null);
        return this with { Stretches = [forgotten, .. Stretches.Skip(2), latest] };
    }

    /// <summary>The stretches that reach into the window, in time order.</summary>
    public AppendedRange[] Within(TimeRange window) =>
    [
        .. Stretches.Where(stretch => stretch.Range.From < window.To && window.From < stretch.Range.To)
            .OrderBy(stretch => stretch.Range.From),
    ];

    public bool Knows(TimeRange window) => Array.TrueForAll(Within(window), stretch => stretch.Data is not null);

    /// <summary>For a window that the ledger <see cref="Knows"/>.</summary>
    public Oracle OracleFor(TimeRange window, int dimensions)
    {
        DataSet[] sets = [.. Within(window).Select(stretch => new DataSet(stretch.Data!))];
        return Oracle.Of(dimensions, dimension => (sensor, range) =>
            sets.SelectMany(set => set.SamplesOf(sensor, range, set.Spec.Rows, dimension)).OrderBy(sample => sample.Time));
    }

    /// <summary>A stretch, with a chance that goes by its length.</summary>
    public AppendedRange Draw(Hash draw)
    {
        long left = draw.Below(Stretches.Sum(Length));
        int index = 0;
        while (left >= Length(Stretches[index]))
        {
            left -= Length(Stretches[index]);
            index++;
        }

        return Stretches[index];

        static long Length(AppendedRange stretch) => stretch.Range.To - stretch.Range.From;
    }

    /// <summary>Forgets what lay inside a time that has turned out to be empty.</summary>
    public VerbLedger Without(TimeRange empty) =>
        this with { Stretches = [.. Stretches.Where(stretch => stretch.Range.From < empty.From || stretch.Range.To > empty.To)] };
}
