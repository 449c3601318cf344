# shellcheck shell=bash
# The folders that hold TypeScript, or JavaScript that it checks.

node_folders() { git ls-files -- '*/package.json' | xargs dirname; }

install_node_packages() {
    local folder
    need npm npm
    for folder in $(node_folders); do
        [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
            npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund || return
    done
}
