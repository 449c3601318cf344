<Workload>
  <Data File="recording.csv" SensorNumber="4" DaySpan="1" StartTime="2022-01-01" SortOrder="SensorTime"
        TimeZone="Europe/Berlin" DateOrder="dmy" DecimalMark="comma" TimeUnit="s" RepeatedHour="second" Layout="wide"/>
  <Ingestion/>
</Workload>
