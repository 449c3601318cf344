namespace SciTS.Stack.Tests.Grafana;

/// <summary>A time range, and the interval that Grafana would choose for a panel. All are in milliseconds.</summary>
public sealed record Window(long From, long To, long Interval = 5000);

/// <summary>A query's answer. A cell is null, a double, a string or a <see cref="DateTimeOffset"/>.</summary>
/// <param name="Label">What tells this series from the query's others.</param>
public sealed record Frame(string RefId, string[] Columns, List<object?[]> Rows, string? Label = null)
{
    public int TimeColumn => Array.FindIndex(Columns, column => column is "time" or "Time");

    public IEnumerable<object?> this[string column] => Columns.Contains(column)
        ? Rows.Select(row => row[Array.IndexOf(Columns, column)])
        : throw new InvalidOperationException($"{RefId} has no column {column}, only {string.Join(", ", Columns)}.");

    public Frame Without(string column) => Array.IndexOf(Columns, column) is var index and >= 0
        ? this with
        {
            Columns = [.. Columns[..index], .. Columns[(index + 1)..]],
            Rows = [.. Rows.Select(row => (object?[])[.. row[..index], .. row[(index + 1)..]])],
        }
        : this;

    public IEnumerable<Frame> SplitBy(string column) => Columns.Contains(column)
        ? Rows.GroupBy(row => (string)row[Array.IndexOf(Columns, column)]!)
            .Select(rows => (this with { Rows = [.. rows], Label = rows.Key }).Without(column))
        : [this];

    public long TimeOf(object?[] row) => ((DateTimeOffset)row[TimeColumn]!).ToUnixTimeMilliseconds();
}
