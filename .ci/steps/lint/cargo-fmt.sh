#!/usr/bin/env bash
# Checks the formatting of all Rust code.
source "$(dirname "$0")/../../common.sh"

cargo fmt --all --check

# These crates are outside the workspace.
for manifest in examples/*/Cargo.toml dev/fuzz/Cargo.toml; do
  cargo fmt --check --manifest-path "$manifest"
done
