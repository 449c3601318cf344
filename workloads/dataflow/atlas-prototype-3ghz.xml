<?xml version="1.0" encoding="utf-8"?>
<!--
  The prototype of the paper's figure 7b: five of the fourteen 3.06 GHz PCs serve as readout systems, each asked at 20 kHz.
  Assumed: that the other nine are the processors, and that supervisors and builders are those of figure 7a.
  What is left out has the same value as in atlas-final.xml.
-->
<Dataflow Name="atlas-prototype-3ghz" Duration="3s">
  <Trigger Level1Rate="100kHz"/>
  <Readout ReadoutSystems="5"/>
  <Level2 Supervisors="6" Processors="9" ProcessorEvents="6" RegionRequests="1" AcceptPercent="3"/>
  <Building Builders="16"/>
</Dataflow>
