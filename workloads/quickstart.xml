<?xml version="1.0" encoding="utf-8"?>
<!-- A day of 1,000 sensors: ingestion, then Q1-Q5. It needs no server; add the db option to try one. -->
<Workload Name="quickstart" TargetDatabase="duckdb"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="workload.xsd">
  <Data SensorNumber="1000" StartTime="2022-01-01T00:00:00Z" DaySpan="1" Period="1m" Generator="uniform" Seed="1"/>
  <Ingestion BatchSizeOptions="5000,20000" ClientNumberOptions="1,2"/>
  <Query QueryType="Q1" TestRetries="20" DurationMinutes="10" SensorsFilter="1-10"/>
  <Query QueryType="Q2" TestRetries="20" DurationMinutes="180" SensorsFilter="7" AggregationIntervalHour="1" MinValue="20000000" MaxValue="2120000000"/>
  <Query QueryType="Q3" TestRetries="20" DurationMinutes="60" SensorsFilter="1-10" Function="stddev"/>
  <Query QueryType="Q4" TestRetries="20" DurationMinutes="720" SensorsFilter="1-10" AggregationIntervalHour="1" Function="avg"/>
  <Query QueryType="Q5" TestRetries="20" DurationMinutes="720" SensorsFilter="1,2" AggregationIntervalHour="1" Function="avg"/>
</Workload>
