#!/usr/bin/env bash
# Lints the workspace and the fuzz targets. The examples are linted by packaging/manual.sh.
source "$(dirname "$0")/../../common.sh"

cargo clippy --workspace --all-targets --locked -- -D warnings

# Without its default features, the fuzz crate does not compile libFuzzer's C++ code.
cargo clippy --quiet --manifest-path dev/fuzz/Cargo.toml --no-default-features \
  --target-dir target -- -D warnings
