# shellcheck shell=bash
# Real receivers of notifications: Debian's Alertmanager and its SMTP server aiosmtpd.

RECEIVERS=$CACHE/receivers-1

# Unpacked and not installed, because the package would start a service that listens on every interface.
extract_receivers() {
    mmdebstrap --variant=extract --include=prometheus-alertmanager,python3-aiosmtpd bookworm - |
        tar -x --ignore-zeros --no-same-owner \
            ./usr/bin/prometheus-alertmanager ./usr/share/prometheus ./usr/lib/python3/dist-packages
}

# Prints the folder that holds them under usr.
install_receivers() {
    need bwrap bubblewrap
    [[ -d $RECEIVERS ]] || need mmdebstrap mmdebstrap
    install_once "$RECEIVERS" extract_receivers
    echo "$RECEIVERS"
}
