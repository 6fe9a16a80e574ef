#!/usr/bin/env bash
# Runs the Rust tests. This step must also work on macOS, and in Git Bash on Windows.
source "$(dirname "$0")/../../common.sh"

cargo test --workspace --locked --no-fail-fast
