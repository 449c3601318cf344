<?xml version="1.0" encoding="utf-8"?>
<!-- For /etc/scits. Set DATABASE_URL and other secrets in /etc/scits/gateway.env. docs/gateway.md explains each element. -->
<Gateway Name="site">
  <Spool Path="/var/lib/scits/spool" MaxSize="10GB"/>
  <OpcUa Name="plant" Endpoint="opc.tcp://127.0.0.1:4840" Security="None" Pki="/var/lib/scits/pki">
    <Browse Path="Objects"/>
  </OpcUa>
  <OpcUa Name="daq" Endpoint="opc.tcp://127.0.0.1:4900" Security="None">
    <Browse Path="Objects/Receiver"/>
  </OpcUa>
  <Database Url="${DATABASE_URL}"/>
  <Http Listen="127.0.0.1:9480"/>
</Gateway>
