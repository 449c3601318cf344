# shellcheck shell=bash
# What scits-builder needs besides libfabric. deploy/native sources this.
need_header jansson.h libjansson-dev
