<?xml version="1.0" encoding="utf-8"?>
<!--
  The final system of "Performance of the ATLAS DAQ DataFlow system" (G. Unel and others), figure 8.
  Each element starts with what the paper gives. What it does not is marked, and explained in docs/model.md.
-->
<Dataflow Name="atlas-final" Duration="9s" Samples="45" Seed="1">
  <!-- Assumed: Arrivals. -->
  <Trigger Level1Rate="100kHz" Arrivals="poisson"/>

  <!-- The cycles are table 2, where 1 GHz per kHz is a million cycles a task. Assumed: BufferedEvents. -->
  <Readout ReadoutSystems="127" Architecture="bus" Inputs="12" FragmentBytes="1033" ReadoutLinks="2"
           ReadoutClock="3.06GHz" Level2Cycles="55640" BuildCycles="202740" ClearCycles="8300"
           BufferedEvents="30000"/>

  <!-- 16 requests, one after another, are the paper's worst case. Fitted: ProcessorReplyTime. Assumed: the last line. -->
  <Level2 Supervisors="10" Processors="504" ProcessorCores="2" ProcessorEvents="2" ProcessorsPerConcentrator="6"
          RegionRequests="16" ProcessorOutstanding="1" AlgorithmTime="0" AcceptPercent="3.5"
          ProcessorReplyTime="6us"
          SupervisorTime="30us" SupervisorQueue="100"/>

  <!-- Assumed: all but XOff. -->
  <Manager XOff="1" XOn="0" ClearGroup="100" DecisionTime="2us" AssignTime="30us"/>

  <!-- Fitted: BuilderKilobyteTime. Assumed: the last line. -->
  <Building Builders="110" BuilderKilobyteTime="9.2us"
            BuilderEvents="2" BuilderOutstanding="10" BuilderReplyTime="10us"/>

  <!-- Fitted: Latency. Assumed: FrameBytes. -->
  <Network Bandwidth="1Gbit/s" Latency="4us" FrameBytes="1500"/>
</Dataflow>
