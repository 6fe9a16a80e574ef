#!/usr/bin/env bash
# Fails when a dive on a built-in board takes over 10% more instructions than the baseline.
# With --update, it rewrites the baseline instead.
set -euo pipefail
baseline=benchmarks/speed/baseline.txt

if ! grep -qw avx2 /proc/cpuinfo; then
  echo "skipped: the baseline is for x86-64 with AVX2"
  exit 0
fi
if ! command -v valgrind >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq valgrind
fi

measured=""
failed=0
while read -r board strategy dives before; do
  now=$(benchmarks/speed/instructions.sh "$dives" --board "$board" --strategy "$strategy")
  measured+="$board $strategy $dives $now"$'\n'
  echo "$board, $strategy: $now instructions a dive; the baseline is $before"
  if ((now * 10 > before * 11)); then failed=1; fi
done <"$baseline"

if [ "${1:-}" = --update ]; then
  printf %s "$measured" >"$baseline"
elif ((failed)); then
  echo "a dive has become more than 10% dearer; if that is meant, run $0 --update" >&2
  exit 1
fi
