#!/bin/sh
# Installs the Node packages of each named package.json, at the versions in the lock file beside it.
# Write a lock file with `npm install --omit-lockfile-registry-resolved`, so that it names no registry.
set -eu
cd "$(dirname "$0")/.."

for manifest in "$@"; do
    folder=$(dirname "$manifest")
    wanted=$(cat "$folder"/package*.json | cksum)
    [ "$(cat "$folder/node_modules/.installed" 2>/dev/null)" != "$wanted" ] || continue
    echo "Installing Node packages into $folder" >&2
    (cd "$folder" && npm ci --no-audit --no-fund --loglevel=error >/dev/null)
    mkdir -p "$folder/node_modules"
    echo "$wanted" >"$folder/node_modules/.installed"
done
