<Gateway Name="pinned" LedgerInterval="1h">
  <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:${PLANT_PORT}" Security="None" Interval="500ms">
    <Sensor Name="cold.plate" Node="nsu=urn:scits:plant;s=Cryostat.ColdPlateTemperature" High="1"/>
    <Sensor Name="Kühlung &quot;Süd&quot;, Stufe 1" Node="nsu=urn:scits:plant;s=Cryostat.HeliumLevel" StaleAfter="2s"/>
    <Sensor Name="renamed" Id="7" Node="nsu=urn:scits:plant;s=Oddities.Boolean" Unit="°C"/>
    <Browse Path="Objects/Oddities/Bad"/>
    <Browse Path="Objects/Oddities/Uncertain"/>
    <Browse Path="Objects/Oddities/NaN"/>
    <Browse Path="Objects/Oddities/*Int64"/>
    <Browse Path="Objects/Oddities/String*"/>
    <Browse Path="Objects/Oddities/Empty*"/>
    <Browse Path="Objects/Oddities/a;b*"/>
  </OpcUa>
  <Database Name="waiting" Url="duckdb:blocked.duckdb"/>
  <Database Name="duckdb" Url="duckdb:stored.duckdb"/>
  <Database Name="clickhouse" Url="${URL_clickhouse}"/>
  <Database Name="clickhouse-cluster" Url="${URL_clickhouse_cluster}"/>
  <Database Name="influxdb" Url="${URL_influxdb}"/>
  <Database Name="postgres" Url="${URL_postgres}"/>
  <Database Name="timescale" Url="${URL_timescale}"/>
  <Http Listen="127.0.0.1:${HTTP_PORT}"/>
</Gateway>
