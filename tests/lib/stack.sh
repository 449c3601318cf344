# shellcheck shell=bash
# Servers of a run's own, on free ports and with temporary data.

stack=''

# without_url NAME...
without_url() {
    local name variable
    for name in "$@"; do
        variable=SCITS_${name^^}_URL
        variable=${variable//-/_}
        [[ -n ${!variable:-} ]] || echo "$name"
    done
}

install_servers() { without_url "$@" | xargs --no-run-if-empty deploy/servers install; }

# start_servers NAME...: starts those whose URL is not set, and exports theirs.
start_servers() {
    local missing status exports
    mapfile -t missing < <(without_url "$@")
    ((${#missing[@]} > 0)) || return 0
    stack=$(mktemp -d -t scits-test-servers.XXXXXX)
    for _ in {1..10}; do
        status=0
        SCITS_SERVERS_DIR=$stack SCITS_PORT_OFFSET=$((100 + RANDOM % 4000)) deploy/servers up "${missing[@]}" || status=$?
        ((status == 3)) || break # 3: a port is busy
    done
    ((status == 0)) || die "the servers did not start"
    exports=$(SCITS_SERVERS_DIR=$stack SCITS_PORT_OFFSET='' deploy/servers env)
    eval "$exports"
}

stop_servers() {
    [[ -n $stack ]] || return 0
    SCITS_SERVERS_DIR=$stack deploy/servers down --kill --delete 2>/dev/null && rm -rf "$stack"
}
