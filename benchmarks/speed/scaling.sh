#!/usr/bin/env bash
# Shows how the cost of a dive grows with its size, for the table in docs/performance.md.
# It prints the instructions per dive at a usual size, and then with ten times the d, the n, the
# creatures or the species. The last two rows fill a tiny ocean with dangerous creatures.
set -euo pipefail
boards=$(mktemp -d)
trap 'rm -rf "$boards"' EXIT

# Usage: board SPECIES COUNT
# Writes a board with SPECIES species of COUNT creatures each, and prints its path. Two in three
# species move, and one in ten is dangerous.
board() {
  awk -v species="$1" -v count="$2" 'BEGIN {
    print "name,happiness,dangerous,moves,count"
    for (i = 0; i < species; i++) print "s" i "," 1 + i % 9 "," (i % 10 == 9) "," (i % 3 > 0) "," count
  }' >"$boards/$1x$2.csv"
  echo "$boards/$1x$2.csv"
}

# Usage: row LABEL TOURNAMENT-OPTIONS...
# Prints one row of the table, with the instructions per dive of `random` and of `pod`.
row() {
  local label=$1
  shift
  printf '%-18s' "$label"
  for strategy in random pod; do
    printf ' %s %11s' $strategy "$("$(dirname "$0")/instructions.sh" 2 --strategy $strategy "$@")"
  done
  echo
}

row "1,000 creatures" --board "$(board 20 50)"
row "d = 300" --board "$(board 20 50)" -d 300
row "n = 200" --board "$(board 20 50)" -n 200
row "10,000 creatures" --board "$(board 20 500)"
row "800 species" --board "$(board 800 1)"
row "8,000 species" --board "$(board 8000 1)"

for count in 1000 10000; do
  printf 'name,happiness,dangerous,moves,count\nswarm,10,yes,yes,%s\n' $count >"$boards/swarm.csv"
  row "$count dangers" --board "$boards/swarm.csv" -d 5
done
