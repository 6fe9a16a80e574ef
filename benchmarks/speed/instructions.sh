#!/usr/bin/env bash
# Prints how many processor instructions one dive takes, including the generation of its ocean.
# The count comes from valgrind's callgrind, and is the mean over DIVES dives.
#
# Usage: instructions.sh DIVES TOURNAMENT-OPTIONS...
# Unless the options say otherwise, the dives use the classic rules, d = 30, r = 5 and n = 20.
set -euo pipefail
isnork=${ISNORK:-target/release/isnork}
dives=$1
shift

# Add each default whose option the caller has not given.
options=("$@")
for default in "--rules classic" "-d 30" "-r 5" "-n 20"; do
  read -r name value <<<"$default"
  if [[ " $* " != *" $name "* ]]; then
    options+=("$name" "$value")
  fi
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the instructions of a whole tournament with $1 seeds.
count() {
  valgrind --quiet --tool=callgrind --callgrind-out-file="$scratch/counts" \
    "$isnork" tournament "${options[@]}" --threads 1 --quiet --no-replays --seeds "$1" --out "$scratch/$1" \
    >/dev/null 2>"$scratch/errors" </dev/null || { cat "$scratch/errors" >&2; exit 1; }
  awk '/^(summary|totals):/ { print $2; exit }' "$scratch/counts"
}

# Subtracting a short tournament from a longer one removes the costs that occur only once, such as
# starting the program, building tables and writing the report.
few=$(count 2)
many=$(count $((2 + dives)))
echo $(((many - few) / dives))
