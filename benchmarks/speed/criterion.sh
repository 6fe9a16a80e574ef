#!/usr/bin/env bash
# Times the criterion benchmarks of this tree, after those of a base commit if one is given, and
# prints a table of both. Criterion's own report is target/criterion/report/index.html.
# Usage: criterion.sh [BASE-COMMIT [CRITERION-OPTIONS...]]
set -euo pipefail
base=${1:-}
options=(--warm-up-time 1 --measurement-time 3 "${@:2}")
export CRITERION_HOME=$PWD/target/criterion
rm -rf "$CRITERION_HOME"

bench() {
  cargo bench --workspace --bench '*' --features criterion/html_reports,criterion/plotters \
    -- --save-baseline "$1" "${options[@]}" >&2
}

if [ -n "$base" ]; then
  tree=$(mktemp -d)
  trap 'rm -rf "$tree"' EXIT
  git archive "$base" | tar -x -C "$tree"
  # A base that cannot be timed leaves its column empty.
  (cd "$tree" && bench before) || true
fi
bench after
python3 benchmarks/speed/summary.py "$CRITERION_HOME"
