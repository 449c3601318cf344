namespace SciTS.Databases;

/// <summary>Which of the columns (time, sensor, value, max) a query's answer has, in that order. All have a value.</summary>
internal readonly record struct AnswerShape(bool HasTime, bool HasSensor, bool HasMax)
{
    public int ValueColumn => (HasTime ? 1 : 0) + (HasSensor ? 1 : 0);

    public int Columns => ValueColumn + (HasMax ? 2 : 1);

    public static AnswerShape Of(Query query) => new(
        HasTime: query is not AggregateQuery,
        HasSensor: query is RawQuery or DownsampleQuery,
        HasMax: query is OutOfRangeQuery);
}
