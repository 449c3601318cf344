using System.Data.Common;

namespace SciTS.Databases.Sql;

internal sealed class AdoReader(AdoConnection connection, SqlQueries queries, SampleTable table) : QueryReader
{
    public override string TextOf(Query query) => queries.TextOf(query, table.Name);

    public override ValueTask DisposeAsync() => connection.DisposeAsync();

    protected override Task ReadRowsAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        var shape = AnswerShape.Of(query);
        return connection.ReadAsync(TextOf(query), row => onRow(Decode(row, shape)), cancel);
    }

    private static AnswerRow Decode(DbDataReader row, AnswerShape shape) => new(
        Time: shape.HasTime ? Micros.FromUtc(row.GetDateTime(0)) : 0,
        Sensor: shape.HasSensor ? row.GetInt64(1) : 0,
        Value: row.IsDBNull(shape.ValueColumn) ? null : row.GetDouble(shape.ValueColumn),
        Max: shape.HasMax ? row.GetDouble(shape.ValueColumn + 1) : 0);
}
