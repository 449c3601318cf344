<!-- Three seconds, so that Glances has time to answer. -->
<Workload TargetDatabase="null">
  <Data SensorNumber="10" Generator="uniform" Timestamps="regular"/>
  <Ingestion BatchSizeOptions="10" Batches="30" Rate="100" Warmup="0"/>
</Workload>
