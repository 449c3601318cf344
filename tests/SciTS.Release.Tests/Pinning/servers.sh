# shellcheck shell=bash
# A scratch database on each of the local servers, and its dump. The dumps use the servers' own interfaces, not SciTS.

SCRATCH=scits_pin_$$

# server_url SERVER
server_url() {
    local variable=SCITS_${1^^}_URL
    variable=${variable//-/_}
    echo "${!variable}"
}

scratch_url() { server_url "$1" | sed -E "s|/scits(\?.*)?$|/$SCRATCH\1|"; }

port_of() { server_url "$1" | sed -E 's|.*:([0-9]+)/.*|\1|'; }

# The single server, and then the two shards.
clickhouse_ports() { echo "$(port_of clickhouse) $(port_of clickhouse-cluster) $(($(port_of clickhouse-cluster) + 1))"; }

# post PORT PATH [CURL_ARGUMENT...]
post() { curl --silent --show-error --fail-with-body --noproxy '*' "${@:3}" "http://127.0.0.1:$1$2"; }

# clickhouse PORT SQL
clickhouse() { post "$1" /?output_format_sql_insert_include_column_names=0 --data-binary "$2"; }

influx() { post "$(port_of influxdb)" "/query?db=$SCRATCH" --user scits:scits --data-urlencode "q=$1"; }

# psql SERVER [ARG...]
psql() { "$ROOT/deploy/servers" psql "$1" --quiet --tuples-only --no-align -v ON_ERROR_STOP=1 "${@:2}"; }

create_scratch_databases() {
    local port
    for port in $(clickhouse_ports); do clickhouse "$port" "CREATE DATABASE $SCRATCH"; done
    psql postgres -c "CREATE DATABASE $SCRATCH"
    psql timescale -c "CREATE DATABASE $SCRATCH"
    psql timescale -d "$SCRATCH" -c 'CREATE EXTENSION IF NOT EXISTS timescaledb'
}

drop_scratch_databases() {
    local port
    for port in $(clickhouse_ports); do clickhouse "$port" "DROP DATABASE IF EXISTS $SCRATCH SYNC"; done
    influx "DROP DATABASE $SCRATCH" >/dev/null
    psql postgres -c "DROP DATABASE IF EXISTS $SCRATCH WITH (FORCE)"
    psql timescale -c "DROP DATABASE IF EXISTS $SCRATCH WITH (FORCE)"
}

# dump_clickhouse PORT: each statement ends its line with a semicolon, and {database} stands for the database's name.
# Replaced rows are left out, since a dump does not keep the order in which they came.
dump_clickhouse() {
    local table engine rows
    clickhouse "$1" "SELECT name, engine FROM system.tables WHERE database = '$SCRATCH' ORDER BY engine = 'Distributed', name" |
        while read -r table engine; do
            printf '%s;\n' "$(clickhouse "$1" "SHOW CREATE TABLE $SCRATCH.$table FORMAT TSVRaw")"
            [[ $engine != Distributed ]] || continue
            rows=$(clickhouse "$1" "SELECT * FROM $SCRATCH.$table SETTINGS final = 1 FORMAT SQLInsert")
            [[ -z $rows ]] || printf '%s\n' "${rows/INSERT INTO table/INSERT INTO $SCRATCH.$table}"
        done | sed "s/$SCRATCH/{database}/g; /^;$/d"
}

# dump_postgres SERVER: TimescaleDB's own dump restores only into the same version, so hypertables are declared anew.
dump_postgres() {
    local table
    psql "$1" -c "\\! /usr/lib/postgresql/17/bin/pg_dump --schema-only --no-owner --table 'public.*' $SCRATCH" |
        grep -vE '^(--|\\|SET |SELECT pg_catalog.set_config|CREATE TRIGGER ts_insert_blocker|$)'
    [[ $1 != timescale ]] || psql "$1" -d "$SCRATCH" -c "
        SELECT format('SELECT create_hypertable(%L, %L, chunk_time_interval => %L::interval, create_default_indexes => false);',
                      hypertable_name, column_name, time_interval)
        FROM timescaledb_information.dimensions ORDER BY hypertable_name"
    for table in $(psql "$1" -d "$SCRATCH" -c "
        SELECT relname FROM pg_class
        WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition ORDER BY relname"); do
        psql "$1" -d "$SCRATCH" -c "
            SELECT format(E'INSERT INTO $table SELECT * FROM json_populate_recordset(NULL::$table, \$rows\$[\n%s]\$rows\$);',
                          string_agg(to_json(stored)::text, E',\n'))
            FROM $table AS stored"
    done
}

# Line protocol, with times in nanoseconds.
dump_influx() {
    influx 'SHOW FIELD KEYS; SELECT * FROM /.*/ GROUP BY *' | jq --raw-output --from-file "$HERE/line-protocol.jq"
}

# dump_servers FOLDER
dump_servers() {
    local single first second
    read -r single first second < <(clickhouse_ports)
    dump_clickhouse "$single" >"$1/clickhouse.sql"
    dump_clickhouse "$first" >"$1/clickhouse-shard1.sql"
    dump_clickhouse "$second" >"$1/clickhouse-shard2.sql"
    dump_postgres postgres >"$1/postgres.sql"
    dump_postgres timescale >"$1/timescale.sql"
    dump_influx >"$1/influxdb.lines"
}
