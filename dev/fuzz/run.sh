#!/usr/bin/env bash
# Usage: dev/fuzz/run.sh [SECONDS]
#
# Fuzzes the board readers, the suite reader and the player protocol, for SECONDS each (180 by
# default). The script needs cargo-fuzz, and a release build of isnork to write the first inputs.
set -euo pipefail
cd "$(dirname "$0")/../.."
isnork=${ISNORK:-target/release/isnork}
corpus=dev/fuzz/corpus

# Valid files give the fuzzer its first inputs to mutate.
mkdir -p $corpus/boards $corpus/suites $corpus/protocol
cp dev/fuzz/seeds/protocol/* $corpus/protocol/
cp simulator/files/boards/builtin-suite.toml $corpus/suites/
printf 'boards = ["generated:1"]\nrules = ["classic"]\nrescue_penalty = 5\nd = [9, 20]\nr = 2.5\nn = [1]\n' > $corpus/suites/lists.toml
for format in toml csv xml; do
    "$isnork" board convert whale "$corpus/boards/whale.$format"
done

# The readers have no unsafe code, so a sanitizer would only slow them down.
for target in boards suites protocol; do
    cargo fuzz run --fuzz-dir dev/fuzz --sanitizer none --debug-assertions "$target" -- \
        -max_total_time="${1:-180}" -max_len=4096 -timeout=10 -rss_limit_mb=512
done
