<!-- Grafana's account. Its plugin sets max_execution_time with each query. -->
<clickhouse>
  <profiles>
    <reader>
      <readonly>2</readonly>
    </reader>
  </profiles>
  <users>
    <grafana>
      <password from_env="READER_PASSWORD"/>
      <profile>reader</profile>
      <networks>
        <ip>::/0</ip>
      </networks>
      <grants>
        <query>GRANT SELECT ON scits.*</query>
      </grants>
    </grafana>
  </users>
</clickhouse>
