namespace SciTS.OpcUa.Tests.Peers;

public sealed class NodeRigTests(NodeRig rig) : PeerContract(rig), IClassFixture<NodeRig>;
