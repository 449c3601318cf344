namespace SciTS.Databases.Shared;

/// <summary>Which of the columns (time, sensor, values, max) a query's answer has, in that order. All have a value.</summary>
internal readonly record struct AnswerShape(bool HasTime, bool HasSensor, bool HasMax, int Dimensions = 1)
{
    public int ValueColumn => (HasTime ? 1 : 0) + (HasSensor ? 1 : 0);

    public int Columns => ValueColumn + Dimensions + (HasMax ? 1 : 0);

    public static AnswerShape Of(Query query, SampleTable table) => new(
        HasTime: query is not AggregateQuery,
        HasSensor: query is RawQuery or DownsampleQuery,
        HasMax: query is OutOfRangeQuery,
        Dimensions: query is RawQuery { AllDimensions: true } ? table.Dimensions : 1);
}
