using System.Text.Json;
using SciTS.Databases.Shared;
using static SciTS.Databases.Shared.TextRows;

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
        var shape = AnswerShape.Of(query, table);
        Action<AnswerRow> deliver = query is DifferenceQuery pair ? Subtracting(pair, onRow) : onRow;
        bool isLimited = query is RawQuery { Limit: not null };
        return session.ReadAsync(TextOf(query), series => Decode(series, shape, isLimited, deliver), cancel);
    }

    /// <param name="isLimited">Such an answer is one series, with the sensor after the values.</param>
    private static void Decode(InfluxSeries series, AnswerShape shape, bool isLimited, Action<AnswerRow> onRow)
    {
        long sensorOfAll = series.Tag("sensor_id") is { } id ? ToInt64(id) : 0;
        foreach (JsonElement row in series.Rows)
        {
            long time = shape.HasTime ? row[0].GetInt64() : 0;
            long sensor = isLimited ? ToInt64(row[1 + shape.Dimensions].ToString()) : sensorOfAll;
            for (int dimension = 0; dimension < shape.Dimensions; dimension++)
            {
                double max = shape.HasMax ? row[2].GetDouble() : 0;
                onRow(new AnswerRow(time, sensor, InfluxSeries.NumberOf(row[1 + dimension]), max, dimension));
            }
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
