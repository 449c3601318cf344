<?xml version="1.0" encoding="utf-8"?>
<!-- All five databases in about five minutes on two cores. Start the servers with: deploy/servers up -->
<Workload Name="compare" TargetDatabase="clickhouse,influxdb,timescale,postgres,duckdb"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="workload.xsd">
  <Data SensorNumber="10000" StartTime="2022-01-01T00:00:00Z" DaySpan="0.25" Period="1m" Generator="signal" Seed="1"/>
  <Ingestion BatchSizeOptions="1000,5000" ClientNumberOptions="1" Batches="100"/>
  <Ingestion BatchSizeOptions="20000" ClientNumberOptions="1,2,4"/>
  <Query QueryType="Q1" TestRetries="100" DurationMinutes="60" SensorCount="10"/>
  <Query QueryType="Q2" TestRetries="100" DurationMinutes="180" AggregationIntervalHour="1" MinValue="50" MaxValue="450"/>
  <Query QueryType="Q3" TestRetries="100" DurationMinutes="60" SensorCount="10" Function="stddev"/>
  <Query QueryType="Q4" TestRetries="100" DurationMinutes="300" SensorCount="10" AggregationIntervalHour="1" Function="avg"/>
  <Query QueryType="Q5" TestRetries="100" DurationMinutes="300" AggregationIntervalHour="1" Function="avg"/>
</Workload>
