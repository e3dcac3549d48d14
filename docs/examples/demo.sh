#!/bin/sh
# Extracts the example chat into a scratch registry, shows the result, and removes it.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ATOMS_REGISTRY="$scratch/registry"

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show atoms extract "$(dirname "$0")/chat.json" --project demo
show cat "$ATOMS_REGISTRY/atoms/000/ATM-000001.md"
show git --no-pager -C "$ATOMS_REGISTRY" log --oneline --stat
show atoms summary
