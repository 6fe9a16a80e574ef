#!/usr/bin/env bash
# Programs written against the release still work: its Python starter, its Rust examples and doc
# examples, and every public name. `cargo test` covers the files and runs that it stored.
set -euo pipefail

cargo test --workspace --test released -- --ignored

# With the workspace's versions and profile, most libraries are built already.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target} CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off
cp Cargo.lock cli/tests/released/interface
cd cli/tests/released/interface
cargo check --examples
cargo test --doc
cargo doc --no-deps
