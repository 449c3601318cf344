# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables
# Not a benchmark target: it stands in for InfluxDB 2's write path in tests.

PORTS=($((8428 + OFFSET)))
URL=http://127.0.0.1:${PORTS[0]}

install_server() { install_debian13; }

start_server() {
    use_tree "$DEBIAN13"
    launch victoria-metrics -httpListenAddr="127.0.0.1:${PORTS[0]}" -storageDataPath=data -retentionPeriod=100y
}

answers() { http "${PORTS[0]}" /health; }
