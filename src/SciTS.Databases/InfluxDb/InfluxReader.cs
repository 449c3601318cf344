using System.Globalization;
using System.Text.Json;

namespace SciTS.Databases.InfluxDb;

internal sealed class InfluxReader(InfluxSession session, SampleTable table) : QueryReader
{
    public override string TextOf(Query query) => InfluxQl.TextOf(query, table);

    public override ValueTask DisposeAsync()
    {
        session.Dispose();
        return ValueTask.CompletedTask;
    }

    protected override Task ReadRowsAsync(Query query, Action<AnswerRow> onRow, CancellationToken cancel)
    {
        var shape = AnswerShape.Of(query);
        Action<AnswerRow> deliver = query is DifferenceQuery pair ? Subtracting(pair, onRow) : onRow;
        return session.ReadAsync(TextOf(query), series => Decode(series, shape, deliver), cancel);
    }

    private static void Decode(Series series, AnswerShape shape, Action<AnswerRow> onRow)
    {
        long sensor = series.Tag("sensor_id") is { } id ? long.Parse(id, CultureInfo.InvariantCulture) : 0;
        foreach (JsonElement row in series.Rows)
        {
            onRow(new AnswerRow(
                Time: shape.HasTime ? row[0].GetInt64() : 0,
                sensor,
                Value: row[1].ValueKind == JsonValueKind.Null ? null : row[1].GetDouble(),
                Max: shape.HasMax ? row[2].GetDouble() : 0));
        }
    }

    /// <summary>InfluxQL cannot join two series, so each bucket waits here for the other sensor's.</summary>
    private static Action<AnswerRow> Subtracting(DifferenceQuery pair, Action<AnswerRow> onRow)
    {
        Dictionary<long, double?> waiting = [];
        return row =>
        {
            double? other = row.Value;
            if (pair.First == pair.Second || waiting.Remove(row.Time, out other))
            {
                onRow(new AnswerRow(row.Time, Sensor: 0, row.Sensor == pair.Second ? row.Value - other : other - row.Value));
            }
            else
            {
                waiting.Add(row.Time, row.Value);
            }
        };
    }
}
