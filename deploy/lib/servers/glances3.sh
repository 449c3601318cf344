# shellcheck shell=bash disable=SC2034  # deploy/servers reads the variables

# shellcheck source=deploy/lib/servers/glances.sh
. "$LIB/servers/glances.sh"

PORTS=($((61209 + OFFSET)))
URL=http://127.0.0.1:${PORTS[0]}
TREE=$DEBIAN12
API=3

install_server() { install_debian12; }
