# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables

PORTS=($((61208 + OFFSET)))
URL=http://127.0.0.1:${PORTS[0]}
TREE=$DEBIAN13
API=4

install_server() { install_debian13; }

start_server() {
    printf '[global]\nrefresh=1\ncheck_update=false\n' >"$DIR/glances.conf"
    use_tree "$TREE"
    # The ip, cloud and ports plugins contact other hosts, and listing processes would load the machine.
    launch glances --config glances.conf --webserver --bind 127.0.0.1 --port "${PORTS[0]}" --time 1 --cached-time 1 \
        --disable-webui --disable-check-update --disable-autodiscover --disable-process --disable-plugin ip,cloud,ports
}

answers() { http "${PORTS[0]}" "/api/$API/cpu"; }
