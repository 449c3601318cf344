# shellcheck shell=bash
# The programs that the tests of deploy/compose.yaml, its images and deploy/systemd need.

COMPOSE_VERSION=5.5.1
COMPOSE=$CACHE/docker-compose-$COMPOSE_VERSION

# Prints the path of Docker Compose, which needs no engine to read a file. Debian 12's own is too old.
install_compose() {
    need systemd-analyze systemd
    PATH=$PATH:/usr/sbin need setcap libcap2-bin
    need curl curl
    [[ -d $COMPOSE ]] || command -v micromamba >/dev/null ||
        die "no Docker Compose: set SCITS_COMPOSE to the docker-compose program, or install micromamba so that it can be fetched"
    install_once "$COMPOSE" micromamba create --yes --no-rc --prefix ./env --override-channels --channel conda-forge \
        "docker-compose=$COMPOSE_VERSION"
    find "$COMPOSE/env" -type f -name docker-compose -perm -u+x -print -quit
}
