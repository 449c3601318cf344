#!/usr/bin/env bash
# Usage: tests/lib/veth.sh COMMAND...
# Runs the command while two new network namespaces are joined by a veth pair with two queues. It stays in the caller's
# namespace, and finds the ends in SCITS_{RX,TX}_{NAMESPACE,INTERFACE,ADDRESS}: the receiver's and the detector's.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "veth.sh: $1" >&2
    exit "$2"
}
(($# > 0)) || fail "name a command to run" 2
((EUID == 0)) || fail "making network namespaces needs root; run this with sudo" 1
hash ip ethtool 2>/dev/null || fail "ip or ethtool is missing; install iproute2 and ethtool" 1

export SCITS_RX_NAMESPACE=scits-rx-$$-$RANDOM SCITS_RX_INTERFACE=rx0 SCITS_RX_ADDRESS=192.0.2.1
export SCITS_TX_NAMESPACE=scits-tx-$$-$RANDOM SCITS_TX_INTERFACE=tx0 SCITS_TX_ADDRESS=192.0.2.2
RX_MAC=02:00:00:00:00:01 TX_MAC=02:00:00:00:00:02
made=() child=''

# shellcheck disable=SC2317 # the trap calls it
clean_up() {
    trap '' INT TERM HUP
    if [[ $child ]] && kill "$child" 2>/dev/null; then wait "$child" || true; fi
    for namespace in "${made[@]}"; do ip netns delete "$namespace" || true; done
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# set_up NAMESPACE INTERFACE ADDRESS PEER_ADDRESS PEER_MAC
set_up() {
    # The fixed neighbour keeps the first packets from waiting for ARP, where a burst would be dropped.
    ip -netns "$1" -batch - <<END
link set lo up
link set $2 mtu 3498 addrgenmode none
link set $2 up
address add $3/24 dev $2
neighbour add $4 lladdr $5 dev $2 nud permanent
END
    # With offload, veth leaves checksums unfinished.
    ip netns exec "$1" ethtool --offload "$2" tx off rx off >/dev/null
}

for namespace in "$SCITS_RX_NAMESPACE" "$SCITS_TX_NAMESPACE"; do
    ip netns add "$namespace"
    made+=("$namespace")
done
ip link add "$SCITS_RX_INTERFACE" netns "$SCITS_RX_NAMESPACE" address $RX_MAC numrxqueues 2 numtxqueues 2 type veth \
    peer name "$SCITS_TX_INTERFACE" netns "$SCITS_TX_NAMESPACE" address $TX_MAC numrxqueues 2 numtxqueues 2
set_up "$SCITS_RX_NAMESPACE" "$SCITS_RX_INTERFACE" "$SCITS_RX_ADDRESS" "$SCITS_TX_ADDRESS" $TX_MAC
set_up "$SCITS_TX_NAMESPACE" "$SCITS_TX_INTERFACE" "$SCITS_TX_ADDRESS" "$SCITS_RX_ADDRESS" $RX_MAC

# In the background, because bash runs no trap while it waits for a command in the foreground.
"$@" <&0 &
child=$! status=0
wait "$child" || status=$?
child=''
exit $status
