#!/usr/bin/env bash
# Checks that the released Python starter still plays, and that its stored run resumes. A plain
# `cargo test` covers everything else that releases stored, but ignores this test, which needs
# Python.
source "$(dirname "$0")/../../common.sh"

# With --workspace, Cargo reuses the test binaries of rust/tests.sh.
cargo test --workspace --test it -- --ignored released::
