#!/usr/bin/env bash
# The released Python starter plays and resumes. `cargo test` covers all else that releases stored.
set -euo pipefail

cargo test --workspace --test it -- --ignored released::
