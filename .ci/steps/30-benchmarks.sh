#!/usr/bin/env bash
# The criterion benchmarks, briefly. Their times are shown, not judged.
set -euo pipefail
cargo bench --workspace --locked --bench '*' -- --quick
