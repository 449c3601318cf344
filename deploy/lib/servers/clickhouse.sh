# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables

PORTS=($((8123 + OFFSET)) $((9000 + OFFSET)))
URL=clickhouse://default@127.0.0.1:${PORTS[0]}/scits
EXTRA_CONFIG=

install_server() { install_clickhouse; }

start_server() {
    cat >"$DIR/config.xml" <<END
<clickhouse>
  <listen_host>127.0.0.1</listen_host>
  <http_port>${PORTS[0]}</http_port>
  <tcp_port>${PORTS[1]}</tcp_port>
  <send_crash_reports><enabled>false</enabled></send_crash_reports>
  <!-- The server's default. With chDB's 2, merges and clean-ups wait for each other. -->
  <background_schedule_pool_size>512</background_schedule_pool_size>
  $EXTRA_CONFIG
</clickhouse>
END
    # chDB listens only while its own query runs, so the last one never ends.
    launch "$CLICKHOUSE/clickhouse" --config-file=config.xml --path="$DIR/data" --logger.console=1 --log-level=warning --query="
        CREATE DATABASE IF NOT EXISTS scits;
        SYSTEM START LISTEN TCP;
        SYSTEM START LISTEN HTTP;
        SELECT sleep(3) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null"
}

answers() { http "${PORTS[0]}" '/?database=scits&query=SELECT+1'; }
