using System.Xml.Linq;

namespace SciTS.Testing;

/// <summary>Makes files in the format of the original SciTS.</summary>
public static class UpstreamConfig
{
    private static readonly string[] V1 =
    [
        "TargetDatabase=PostgresDB", "PostgresConnection=Server=127.0.0.1;Port=5433;Database=lab;User Id=me;Password='p@ss;/';",
        "InfluxDBHost=https://localhost:8086", "InfluxDBToken=t/k==", "InfluxDBBucket=b", "InfluxDBOrganization=our lab",
        "ClickhouseHost=127.0.0.1", "ClickhousePort=9000", "ClickhouseUser=default", "ClickhouseDatabase=lab",
        "StartTime=2022-01-01T00:00:00.00", "DaySpan=3", "TestRetries=2", "SensorNumber=300",
        "BatchSizeOptions=100, 1000", "ClientNumberOptions=1,2", "MetricsCSVPath=Metrics.csv",
        "QueryType=RangeQueryRawData", "DurationMinutes=600", "AggregationIntervalHour=2", "SensorsFilter=1,2,3",
        "SensorID=7", "FirstSensorID=100", "SecondSensorID=200", "MinValue=100000000", "MaxValue=2000000000",
    ];

    private static readonly string[] OfV2 =
    [
        "TargetDatabase=DummyDB", "DaySpan=1", "SensorNumber=10", "RegularTsScaleMilliseconds=20000", "IngestionType=regular",
        "DataDimensionsNrOptions=1,3", "MultiDimensionStorageType=column",
        "MixedWLPercentageOptions=33, 300", "PrintModeEnabled=false",
        "BatchSizeOptions= 100 , 1005 ", "ClientNumberOptions=1 , 2", "MetricsCSVPath=Metrics_",
        "QueryType=All", "DurationMinutes=60",
        "AggregationIntervalHour=1", "SensorID=1", "FirstSensorID=1", "SecondSensorID=2", "MinValue=0.1", "MaxValue=0.9",
    ];

    /// <summary>Like <see cref="With"/>, for a small v2 file.</summary>
    public static string V2With(params string[] changes) => With([.. OfV2, .. changes]);

    /// <param name="changes">KEY=VALUE pairs that replace or add to a small v1 file's.</param>
    public static string With(params string[] changes) => new XElement(
        "configuration",
        new XElement("appSettings", V1.Concat(changes).Select(pair => pair.Split('=', 2)).GroupBy(pair => pair[0]).Select(
            key => new XElement("add", new XAttribute("key", key.Key), new XAttribute("value", key.Last()[1]))))).ToString();
}
