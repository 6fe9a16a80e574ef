#!/usr/bin/env bash
# Guards the speed of a dive. The step fails if a dive on a built-in board takes over 10% more
# processor instructions than its baseline. With --update, it rewrites the baselines instead.
source "$(dirname "$0")/../../common.sh"

# Each line has a board, a strategy, the number of dives to play, and the instructions per dive.
baseline_file=benchmarks/speed/baseline.txt
tolerance_percent=10

if ! grep -qw avx2 /proc/cpuinfo; then
  echo "Skipped, because the baseline is for x86-64 with AVX2."
  exit 0
fi
require_program valgrind valgrind
build_isnork

new_baselines=()
too_slow=false
while read -r board strategy dives baseline; do
  count=$(benchmarks/speed/instructions.sh "$dives" --board "$board" --strategy "$strategy")
  echo "$board, $strategy: $count instructions per dive; the baseline is $baseline"

  new_baselines+=("$board $strategy $dives $count")
  if ((count * 100 > baseline * (100 + tolerance_percent))); then
    too_slow=true
  fi
done <"$baseline_file"

if [ "${1:-}" = --update ]; then
  printf '%s\n' "${new_baselines[@]}" >"$baseline_file"
elif $too_slow; then
  echo "A dive takes over $tolerance_percent% more instructions than its baseline." >&2
  echo "If you intend that, run: bash $0 --update" >&2
  exit 1
fi
