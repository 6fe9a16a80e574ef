#!/usr/bin/env bash
# Prints the wall-clock time, processor time and peak memory of several commands, on one thread and
# on two, for the table in docs/performance.md. The script needs GNU time and an idle machine, and
# takes about four minutes.
set -euo pipefail
isnork=${ISNORK:-target/release/isnork}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs isnork with the given arguments, and prints one line with its time and memory.
measure() {
  /usr/bin/time -o "$scratch/time" -f '%e s wall, %U s user, %M kB peak' \
    "$isnork" "$@" --quiet --force --out "$scratch/run" >/dev/null 2>&1
  echo "$(<"$scratch/time"): isnork $*"
}

for threads in 1 2; do
  measure tournament --suite builtin --strategy pod --seeds 100 --threads $threads
  measure tune --suite builtin --budget 12000 --threads $threads
  measure tune --suite builtin --budget 4000 --threads $threads
done
measure tune
measure tournament --strategy random -n 2 --seeds 100000
measure tournament --strategy random -n 2 --seeds 1000000
