#!/usr/bin/env bash
# Usage: benchmarks/tuners/compare.sh REVISION [OPTIONS OF THE `run` COMMAND]
#
# Prints how much the tuner in the working tree gains over the tuner of a git revision. Both play
# today's problems. By default they make 50 runs of 1,000 dives on each design problem, from the
# guessed start, which measures the mean gain to about ±0.03.
set -euo pipefail
cd "$(dirname "$0")/../.."
revision=${1:?name the git revision to compare with}
shift
if [ $# = 0 ]; then
    set -- --group design --starts guessed --budgets 1000 --runs 50
fi

# The other revision gets today's benchmark, and today's copy of the strategy that it borrows.
other=$PWD/target/tuner-benchmark
rm -rf "$other/source"
mkdir -p "$other/source"
git archive "$revision" | tar -x -C "$other/source"
rm -rf "$other/source/benchmarks/tuners"
cp -R benchmarks/tuners "$other/source/benchmarks/"
cp examples/talk/src/callers.rs "$other/source/examples/talk/src/"
if ! grep -q '"benchmarks/tuners"' "$other/source/Cargo.toml"; then
    sed -i.before 's|^members = \[|members = ["benchmarks/tuners",|' "$other/source/Cargo.toml"
fi

(cd "$other/source" && cargo build --release -p isnork-tuner-benchmark --target-dir "$other/build")
cargo build --release -p isnork-tuner-benchmark

"$other/build/release/isnork-tuner-benchmark" run "$@" >"$other/before.csv"
target/release/isnork-tuner-benchmark run "$@" >"$other/after.csv"
python3 benchmarks/tuners/summarise.py --against "$other/before.csv" "$other/after.csv"
