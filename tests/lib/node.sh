# shellcheck shell=bash
# The node-opcua server, which the tests run as a peer that we did not write.

NODE_SERVER=tests/SciTS.OpcUa.Tests/node-server

install_node_server() {
    need npm npm
    [[ $NODE_SERVER/node_modules/.package-lock.json -nt $NODE_SERVER/package-lock.json ]] ||
        npm ci --prefix "$NODE_SERVER" --ignore-scripts --no-audit --no-fund
}
