#!/usr/bin/env bash
# Fuzzes the board readers, then the suite reader, for SECONDS each (180 by default).
# Needs cargo-fuzz, and the isnork binary for the first inputs: fuzz/run.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
isnork=${ISNORK:-target/release/isnork}

mkdir -p fuzz/corpus/suites
cp files/boards/builtin-suite.toml fuzz/corpus/suites/
printf 'boards = ["generated:1"]\nrules = ["classic"]\nrescue_penalty = 5\nd = [9, 20]\nr = 2.5\nn = [1]\n' > fuzz/corpus/suites/lists.toml
for format in toml csv xml; do
    "$isnork" board convert whale "fuzz/corpus/boards/whale.$format"
done

# The readers have no unsafe code, so a sanitizer would only slow them down.
for target in boards suites; do
    cargo fuzz run --sanitizer none --debug-assertions "$target" -- -max_total_time="${1:-180}" -max_len=2048 -timeout=10 -rss_limit_mb=512
done
