<!-- By default ClickHouse reports crashes to its makers, and keeps a trace of every query for ever. -->
<clickhouse>
  <send_crash_reports>
    <enabled>false</enabled>
  </send_crash_reports>
  <logger>
    <level>warning</level>
  </logger>
  <query_log remove="1"/>
  <text_log remove="1"/>
  <trace_log remove="1"/>
  <processors_profile_log remove="1"/>
</clickhouse>
