#!/usr/bin/env bash
# Runs the criterion benchmarks on the working tree, and prints their times as a Markdown table.
# Given a base commit, it times that commit first, and the table compares the two. Criterion's own
# report is written to target/criterion/report/index.html.
#
# Usage: criterion.sh [BASE-COMMIT [CRITERION-OPTIONS...]]
set -euo pipefail
base=${1:-}
options=(--warm-up-time 1 --measurement-time 3 "${@:2}")
export CRITERION_HOME=$PWD/target/criterion
rm -rf "$CRITERION_HOME"

# Runs every benchmark in the current folder, and saves the results under the name $1.
bench() {
  cargo bench --workspace --bench '*' --features criterion/html_reports,criterion/plotters \
    -- --save-baseline "$1" "${options[@]}" >&2
}

if [ -n "$base" ]; then
  tree=$(mktemp -d)
  trap 'rm -rf "$tree"' EXIT
  git archive "$base" | tar -x -C "$tree"
  # If the base commit's benchmarks fail, its column in the table stays empty.
  (cd "$tree" && bench before) || true
fi
bench after
python3 benchmarks/speed/summary.py "$CRITERION_HOME"
