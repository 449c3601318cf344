using System.Data.Common;
using SciTS.Databases.Shared;
using SciTS.Databases.Sql;

namespace SciTS.Databases.Ado;

internal sealed class AdoReader(AdoConnection connection, SqlQueries queries, SampleTable table) : QueryReader
{
    public override string TextOf(Query query) => queries.TextOf(query, table, table.Name);

    public override ValueTask DisposeAsync() => connection.DisposeAsync();

    protected override Task ReadRowsAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        var shape = AnswerShape.Of(query, table);
        return connection.ReadAsync(TextOf(query), row => Decode(row, shape, onRow), cancel);
    }

    private static void Decode(DbDataReader row, AnswerShape shape, Action<AnswerRow> onRow)
    {
        long time = shape.HasTime ? Micros.FromUtc(row.GetDateTime(0)) : 0;
        long sensor = shape.HasSensor ? row.GetInt64(1) : 0;
        for (int dimension = 0; dimension < shape.Dimensions; dimension++)
        {
            int column = shape.ValueColumn + dimension;
            double? value = row.IsDBNull(column) ? null : row.GetDouble(column);
            onRow(new AnswerRow(time, sensor, value, Max: shape.HasMax ? row.GetDouble(column + 1) : 0, dimension));
        }
    }
}
