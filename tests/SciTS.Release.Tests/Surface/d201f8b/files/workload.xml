<Workload Name="surface" TargetDatabase="duckdb" Timeout="5m" GlancesUrl="http://127.0.0.1:${PORT1}">
  <Data SensorNumber="10" Dimensions="2" StartTime="2022-01-01" DaySpan="0.1" Period="1m" Generator="signal" Seed="2"
        SortOrder="TimeSensor" Timestamps="irregular" LatePercent="5" LateBy="5m"/>
  <Ingestion BatchSizeOptions="50,100" ClientNumberOptions="1,2" Batches="10" Warmup="1"/>
  <Ingestion BatchSizeOptions="100" Rate="10000"/>
  <Mixed BatchSizeOptions="40" ClientNumberOptions="1" Batches="30" Rate="2000" Warmup="0" QueryClients="1" ThinkTime="10ms">
    <Query QueryType="Q1" DurationMinutes="10"/>
  </Mixed>
  <Query QueryType="Q1" TestRetries="2" Warmup="0" DurationMinutes="30" SensorsFilter="1-4,7" SensorCount="2"
         AllDimensions="true" Limit="10"/>
  <Query QueryType="Q2" TestRetries="2" AggregationIntervalHour="0.25" MinValue="50" MaxValue="450"/>
  <Query QueryType="Q3" TestRetries="2" SensorsFilter="all" Function="stddev"/>
  <Query QueryType="Q3" TestRetries="2" Function="count"/>
  <Query QueryType="Q3" TestRetries="2" Function="sum"/>
  <Query QueryType="Q4" TestRetries="2" Function="min"/>
  <Query QueryType="Q4" TestRetries="2" Function="max"/>
  <Query QueryType="Q5" TestRetries="2" Function="avg"/>
</Workload>
