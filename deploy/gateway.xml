<?xml version="1.0" encoding="utf-8"?>
<!-- Stores the simulated plant (build/bin/scits-plant) in a DuckDB file beside this one.
     docs/gateway.md explains each element. -->
<Gateway Name="example" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="gateway.xsd">
  <Spool Path="spool" MaxSize="10GB"/>
  <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:4840" Security="None">
    <Browse Path="Objects/Cryostat" Interval="100ms"/>
    <Browse Path="Objects/Magnets" Interval="100ms"/>
    <Browse Path="Objects/Vacuum" Interval="100ms"/>
    <Browse Path="Objects/HighVoltage" Interval="100ms"/>
  </OpcUa>
  <Database Url="duckdb:monitor.duckdb"/>
  <!-- <Notify Name="chat" Url="https://hooks.slack.com/services/..." Format="slack"/> -->
  <Http Listen="127.0.0.1:9480"/>
</Gateway>
