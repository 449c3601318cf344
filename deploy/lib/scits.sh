#!/bin/sh
# The installed scits. It finds the tool and the C programs from its own place.
bin=$(dirname "$(readlink -f "$0")")
if ! command -v dotnet >/dev/null; then
    echo "scits: dotnet is not on PATH; install the ASP.NET Core runtime, 8 or later" >&2
    exit 1
fi
export SCITS_BIN="${SCITS_BIN:-$bin}"
exec dotnet "$bin/../lib/scits/scits.dll" "$@"
