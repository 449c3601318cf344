<?xml version="1.0" encoding="utf-8"?>
<!-- atlas-final.xml with one readout system at a third of its speed for a second. What is left out has the same value as there. -->
<Dataflow Name="atlas-final-slow" Duration="3s" Samples="150">
  <Trigger Level1Rate="100kHz"/>
  <Readout ReadoutSystems="127"/>
  <Level2 Supervisors="10" Processors="504" ProcessorsPerConcentrator="6" RegionRequests="16" AcceptPercent="3.5"/>
  <Building Builders="110"/>
  <Slow Component="readout" Node="17" Factor="3" From="1s" Until="2s"/>
</Dataflow>
