using SciTS.Configuration.Text;
using SciTS.Databases.Shared;
using SciTS.Databases.Urls;

namespace SciTS.Databases.ClickHouse;

/// <summary>
/// A cluster in the server's remote_servers. Each shard is administered directly, since ON CLUSTER needs a Keeper.
/// </summary>
internal sealed class ClickHouseCluster
{
    public const string ClusterOption = "cluster";
    public const string NodesOption = "nodes";

    private readonly Endpoint[]? givenNodes;

    private ClickHouseCluster(string name, Endpoint[]? givenNodes) => (Name, this.givenNodes) = (name, givenNodes);

    public string Name { get; }

    public static ClickHouseCluster? Of(ServerUrl url)
    {
        Endpoint[]? nodes = url.Option(NodesOption)?.Split(',').Select(ParseNode).ToArray();
        if (url.Option(ClusterOption) is { } name)
        {
            return new ClickHouseCluster(name, nodes);
        }

        if (nodes is not null)
        {
            throw new BadInputException("The clickhouse URL lists nodes but names no cluster; add cluster=NAME.");
        }

        return null;

        Endpoint ParseNode(string node) => ServerUrlParser.ParseEndpoint(node, url.Endpoint.Port)
            ?? throw new BadInputException("The clickhouse URL must list its nodes as host:port,host:port.");
    }

    /// <returns>The HTTP address of each shard. The server that the URL names keeps that address.</returns>
    public async Task<ServerUrl[]> FindShardsAsync(ClickHouseSession entry, CancellationToken cancel)
    {
        ClusterShard[] members = await ReadMembersAsync(entry, cancel);
        Endpoint[] nodes = givenNodes ?? await AskForPortsAsync(entry, members, cancel);
        if (nodes.Length != members.Length)
        {
            throw UnusableCluster(
                entry, Invariant($"has {members.Length} shards; list that many nodes in the URL, in the order of the shards"));
        }

        return [.. members.Zip(nodes, (member, node) => member.IsEntry ? entry.Url : entry.Url with { Endpoint = node })];
    }

    private async Task<ClusterShard[]> ReadMembersAsync(ClickHouseSession entry, CancellationToken cancel)
    {
        List<string[]> all = await entry.QueryAsync(
            "SELECT cluster, replica_num, host_name, is_local FROM system.clusters ORDER BY shard_num", cancel);
        List<string[]> replicas = all.FindAll(row => row[0] == Name);
        if (replicas.Count == 0)
        {
            throw new DatabaseException(
                DatabaseFault.Setup,
                $"{entry.Url.Server} knows no cluster '{Name}'. {Spelling.Suggest(Name, all.Select(row => row[0]))}");
        }

        if (replicas.Exists(row => row[1] != "1"))
        {
            throw UnusableCluster(
                entry, "has replicas, which SciTS does not set up; name a cluster with one replica for each shard");
        }

        return [.. replicas.Select(row => new ClusterShard(Host: row[2], IsEntry: row[3] == "1"))];
    }

    private async Task<Endpoint[]> AskForPortsAsync(ClickHouseSession entry, ClusterShard[] members, CancellationToken cancel)
    {
        string port = entry.Url.Tls ? "https_port" : "http_port";
        List<string[]> ports = await entry.QueryAsync(
            $"""
            SELECT port FROM cluster({ClickHouseSql.Literal(Name)}, view(SELECT getServerPort('{port}') AS port))
            ORDER BY _shard_num
            """,
            cancel);
        return [.. members.Zip(ports, (member, row) => new Endpoint(member.Host, (int)TextRows.ToInt64(row[0])))];
    }

    private DatabaseException UnusableCluster(ClickHouseSession entry, string why) =>
        new(DatabaseFault.Setup, $"The cluster '{Name}' of {entry.Url.Server} {why}.");

    private sealed record ClusterShard(string Host, bool IsEntry);
}
