<?xml version="1.0" encoding="utf-8"?>
<!-- The gateway of compose.yaml. Put your own servers here; any variable of .env can be named. docs/gateway.md explains each element. -->
<Gateway Name="stack">
  <Spool Path="/var/lib/scits/spool" MaxSize="10GB"/>
  <OpcUa Name="plant" Endpoint="opc.tcp://plant:4840" Security="None" Pki="/var/lib/scits/pki">
    <Browse Path="Objects/Cryostat/ColdPlateTemperature" Interval="100ms" High="5" Hysteresis="0.2" StaleAfter="1m"/>
    <Browse Path="Objects/Cryostat" Interval="100ms"/>
    <Browse Path="Objects/Magnets" Interval="100ms"/>
    <Browse Path="Objects/Vacuum" Interval="100ms"/>
    <Browse Path="Objects/HighVoltage" Interval="100ms"/>
  </OpcUa>
  <OpcUa Name="daq" Endpoint="opc.tcp://receiver:4900" Security="None">
    <Browse Path="Objects/Receiver"/>
  </OpcUa>
  <OpcUa Name="readout" Endpoint="opc.tcp://readout:4860" Security="None">
    <Browse Path="Objects/Readout"/>
  </OpcUa>
  <OpcUa Name="builder-a" Endpoint="opc.tcp://builder-a:4850" Security="None">
    <Browse Path="Objects/Builder"/>
  </OpcUa>
  <OpcUa Name="builder-b" Endpoint="opc.tcp://builder-b:4851" Security="None">
    <Browse Path="Objects/Builder"/>
  </OpcUa>
  <Glances Name="host" Url="http://glances:61208"/>
  <Database Url="${DATABASE_URL}"/>
  <Http Listen="0.0.0.0:9480" Token="${GATEWAY_TOKEN}"/>
</Gateway>
