<Gateway Name="hall" LedgerInterval="1s">
  <Spool Path="queue" MaxSize="100MB"/>
  <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:${PORT1}" Security="None" Mode="subscribe" History="true" Timeout="1m"
         Interval="500ms" Deadband="0.001" QueueSize="100">
    <Sensor Name="cold.plate" Id="7" Node="nsu=urn:scits:plant;s=Cryostat.ColdPlateTemperature" Unit="K"
            Interval="100ms" Deadband="0" QueueSize="200" Low="0" High="1" Hysteresis="0.1" StaleAfter="1h"/>
    <Browse Path="Objects/Cryostat/Helium*"/>
    <Browse Path="Objects/Vacuum/**/Speed" Prefix="pumps" MaxDepth="5" MaxSensors="10" Unit="Hz"
            Interval="1s" Deadband="0.5" QueueSize="50" Low="-1" High="1e6" Hysteresis="1" StaleAfter="1h"/>
  </OpcUa>
  <OpcUa Name="readout" Endpoint="opc.tcp://127.0.0.1:${PORT3}" Security="None" Mode="poll" History="false">
    <Browse Path="Objects/Readout"/>
  </OpcUa>
  <Glances Name="host" Url="${SCITS_GLANCES_URL}" Interval="1s"/>
  <Database Name="local" Url="duckdb:monitor.duckdb" Retention="400d" Timeout="5m"/>
  <Http Listen="127.0.0.1:${PORT9}" Token="sixteen-characters"/>
</Gateway>
