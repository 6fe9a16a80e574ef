#!/usr/bin/env bash
# Measures how often the 95% confidence intervals contain the true value, and prints the table in
# docs/intervals.md. Run it from the top of the repository, after
#   cargo build --release && cargo build --release -p isnork-tournament --example coverage
set -euo pipefail
isnork=${ISNORK:-target/release/isnork}
coverage=${COVERAGE:-target/release/examples/coverage}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Some cases compare pod with a variant of itself that differs in two parameters.
printf 'optimism = 1.0\nchase_bar = 1.2\n' >"$work/variant.toml"
pods=(--entry pod=pod --entry "variant=pod@$work/variant.toml")

# Usage: measure TITLE LOWER-BOUND UPPER-BOUND ISNORK-ARGUMENTS...
# Plays a long tournament, whose result stands for the true value. The `coverage` example then
# resamples short tournaments from it, and prints the table's rows. The bounds are those of the
# game's measure, with `none` for a bound that the measure does not have.
measure() {
  local title=$1 lower_bound=$2 upper_bound=$3
  shift 3
  "$isnork" "$@" --seeds 2000 --quiet --force --out "$work/run" >/dev/null
  "$coverage" "$title" "$work/run/dives.csv" "$lower_bound" "$upper_bound"
}

echo "| Case | Figure | 5 seeds | 10 | 20 | 50 | 100 |"
echo "|---|---|--:|--:|--:|--:|--:|"
measure "treasure, classic" none 1 tournament --board treasure --rules classic "${pods[@]}" --entry sweep=sweep
measure "whale, n 1" none 1 tournament --board whale -n 1 --strategy pod,sweep
measure "kraken, classic, n 3" none 1 tournament --board kraken --rules classic -n 3 "${pods[@]}" --entry sweep=sweep
measure "reef, n 3" none 1 tournament --board reef -n 3 --strategy pod,sweep
measure "treasure and lagoon, both rules, n 5" none 1 tournament --board treasure,lagoon --rules standard,classic -n 5 "${pods[@]}"
measure "Rendezvous, 10x10, n 2" 0 none rendezvous tournament --board 10x10 -n 2 --strategy muster,combined,pinkeye --measure rounds
measure "the same, in log rounds" 0 none rendezvous tournament --board 10x10 -n 2 --strategy pinkeye --measure log
measure "submarines" 0 1 submarines tournament --opponent random --strategy hunter,random
