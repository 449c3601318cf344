<?xml version="1.0" encoding="utf-8"?>
<!--
  The paper's largest prototype, figure 7a: 2 GHz readout PCs, and processors without concentrators.
  Assumed: the offered rate, and RegionRequests, which asks each PC for about the 20 kHz that ATLAS requires.
  What is left out has the same value as in atlas-final.xml.
-->
<Dataflow Name="atlas-prototype" Duration="3s">
  <Trigger Level1Rate="100kHz"/>
  <Readout ReadoutSystems="18" ReadoutClock="2GHz" Level2Cycles="60610" BuildCycles="225200" ClearCycles="7400"/>
  <Level2 Supervisors="6" Processors="14" ProcessorEvents="6" RegionRequests="4" AcceptPercent="3"/>
  <Building Builders="16"/>
</Dataflow>
