<Dataflow Name="surface" Duration="100ms" Samples="5" Seed="2">
  <Trigger Level1Rate="10kHz" Arrivals="periodic"/>
  <Readout ReadoutSystems="4" Architecture="bus" Inputs="12" FragmentBytes="1033" BufferedEvents="30000"
           ReadoutClock="3.06GHz" Level2Cycles="55640" BuildCycles="202740" ClearCycles="8300" ReadoutLinks="2"
           Cards="4" CardRequestTime="20us" CardClearTime="4.7us"/>
  <Level2 Supervisors="2" SupervisorTime="30us" SupervisorQueue="100" Processors="12" ProcessorCores="2" ProcessorEvents="2"
          ProcessorsPerConcentrator="6" RegionRequests="2" ProcessorOutstanding="1" ProcessorReplyTime="6us"
          AlgorithmTime="0.1ms" AlgorithmSpread="exponential" AcceptPercent="5"/>
  <Manager DecisionTime="2us" AssignTime="30us" ClearGroup="100" XOff="1" XOn="0"/>
  <Building Builders="4" BuilderEvents="2" BuilderOutstanding="10" BuilderReplyTime="10us" BuilderKilobyteTime="9.2us"/>
  <Network Bandwidth="1Gbit/s" Latency="4000ns" FrameBytes="1500"/>
  <Slow Component="readout" Node="1" Factor="2" From="10ms" Until="20ms"/>
  <Slow Component="readout-link" Factor="1"/>
  <Slow Component="supervisor" Factor="1"/>
  <Slow Component="concentrator" Factor="1"/>
  <Slow Component="processor" Factor="1"/>
  <Slow Component="processor-link" Factor="1"/>
  <Slow Component="manager" Factor="1"/>
  <Slow Component="builder" Factor="1"/>
  <Slow Component="builder-link" Factor="1"/>
</Dataflow>
