# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables
# Either half of clickhouse-cluster. Clients talk to the first.

# shellcheck source=deploy/lib/servers/clickhouse.sh
. "$LIB/servers/clickhouse.sh"

SHARD=${NAME#clickhouse-shard}
PORTS=($((8123 + SHARD + OFFSET)) $((9000 + SHARD + OFFSET)))
URL="clickhouse://default@127.0.0.1:${PORTS[0]}/scits?cluster=scits"
VARIABLE=
((SHARD != 1)) || VARIABLE=SCITS_CLICKHOUSE_CLUSTER_URL
EXTRA_CONFIG="<remote_servers><scits>
    <shard><replica><host>127.0.0.1</host><port>$((9001 + OFFSET))</port></replica></shard>
    <shard><replica><host>127.0.0.1</host><port>$((9002 + OFFSET))</port></replica></shard>
  </scits></remote_servers>"
