# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables
# Debian's MariaDB.

PORTS=($((3306 + OFFSET)))
URL=mysql://scits:scits@127.0.0.1:${PORTS[0]}/scits
CAN_TLS=true
SETTINGS=(--bind-address=127.0.0.1 --socket=/tmp/mariadb.sock --skip-name-resolve --max-connections=200
    --default-time-zone=+00:00 --innodb-buffer-pool-size=1G --innodb-log-file-size=512M
    --innodb-buffer-pool-load-at-startup=OFF)

install_server() { install_mariadb; }

start_server() {
    local as_owner=() tls=(--skip-ssl) requirement=NONE
    if has_tls; then
        tls=(--ssl-ca=/srv/tls/authority.pem --ssl-cert=/srv/tls/server.pem --ssl-key=/srv/tls/server.key)
        requirement=X509
    fi
    mkdir -p "$DIR/data"
    ((EUID != 0)) || as_owner=(--user=root)
    use_tree "$MARIADB"
    [[ -d $DIR/data/server ]] || create_data "${as_owner[@]}" >>"$DIR/server.log" 2>&1 ||
        fail_with_log "could not create its data folder"
    cat >"$DIR/init.sql" <<END
CREATE DATABASE IF NOT EXISTS scits;
CREATE USER IF NOT EXISTS scits IDENTIFIED BY 'scits';
GRANT ALL ON *.* TO scits REQUIRE $requirement WITH GRANT OPTION;
END
    launch /usr/sbin/mariadbd --no-defaults "${as_owner[@]}" --datadir=/srv/data/server --init-file=/srv/init.sql \
        --port="${PORTS[0]}" "${SETTINGS[@]}" "${tls[@]}"
}

create_data() {
    rm -rf "$DIR/data/partial"
    "${SANDBOX[@]}" mariadb-install-db --no-defaults "$@" --datadir=/srv/data/partial --skip-test-db --force \
        --innodb-log-file-size=4M && mv "$DIR/data/partial" "$DIR/data/server"
}

answers() {
    local tls=(--skip-ssl)
    ! has_tls || tls=(--ssl-ca=/srv/tls/authority.pem --ssl-cert=/srv/tls/client.pem --ssl-key=/srv/tls/client.key)
    use_tree "$MARIADB"
    "${SANDBOX[@]}" mariadb --no-defaults --host=127.0.0.1 --port="${PORTS[0]}" --user=scits --password=scits \
        --connect-timeout=10 "${tls[@]}" --execute='SELECT 1' scits
}
