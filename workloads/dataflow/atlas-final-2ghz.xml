<?xml version="1.0" encoding="utf-8"?>
<!-- atlas-final.xml with the 2 GHz readout PCs of the paper's table 2. What is left out has the same value as there. -->
<Dataflow Name="atlas-final-2ghz" Duration="9s">
  <Trigger Level1Rate="100kHz"/>
  <Readout ReadoutSystems="127" ReadoutClock="2GHz" Level2Cycles="60610" BuildCycles="225200" ClearCycles="7400"/>
  <Level2 Supervisors="10" Processors="504" ProcessorsPerConcentrator="6" RegionRequests="16" AcceptPercent="3.5"/>
  <Building Builders="110"/>
</Dataflow>
