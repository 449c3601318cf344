namespace SciTS.Databases.History;

internal enum CellType
{
    Time,
    Whole,
    Real,
    Text,
}

/// <summary>One row of an answer. It is valid only until the next.</summary>
internal interface ICells
{
    /// <summary>In microseconds.</summary>
    long Time(int column);

    long Whole(int column);

    double Real(int column);

    string Text(int column);
}

/// <param name="Of">Gives a long, a double or a string.</param>
internal sealed record OwnColumn<T>(string Name, CellType Type, Func<T, object> Of);

/// <summary>A table that every database lays out from this one description.</summary>
/// <param name="Columns">The first three are the key: a small number, the sensor and a time.</param>
internal sealed record OwnTable<T>(string Name, OwnColumn<T>[] Columns, Func<ICells, T> Decode)
{
    public string Key => string.Join(", ", Columns[..3].Select(column => column.Name));

    public long TimeOf(T row) => (long)Columns[2].Of(row);
}
