<Workload Name="kept">
  <Data SensorNumber="4" DaySpan="1" Period="1h" Generator="signal" Seed="7" Timestamps="irregular"/>
  <Ingestion BatchSizeOptions="12" ClientNumberOptions="2" Warmup="0"/>
  <Query QueryType="Q1" DurationMinutes="1440" SensorsFilter="1-4" TestRetries="3" Warmup="0"/>
  <Query QueryType="Q4" DurationMinutes="720" SensorsFilter="1-4" AggregationIntervalHour="6" TestRetries="3" Warmup="0"/>
</Workload>
