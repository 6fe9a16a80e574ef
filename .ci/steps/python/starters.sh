#!/usr/bin/env bash
# The starter players: types, check-player, a tournament, tuning, and faults that must be found.
set -euo pipefail

isnork=$PWD/target/release/isnork
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v javac >/dev/null; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo apt-get install -y -qq default-jdk-headless
fi
python3 -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet 'mypy>=2.5,<3'
"$scratch/venv/bin/mypy" --strict --cache-dir /dev/null players
cargo test --workspace --test it -- --ignored debugger
cargo clippy --quiet --manifest-path dev/fuzz/Cargo.toml --no-default-features \
    --target-dir target -- -D warnings

cp cli/tests/released/stored/starter.py "$scratch/released.py"
cp players/starter.py players/Starter.java "$scratch"
cd "$scratch"
javac -Xlint:all -Werror Starter.java
limits=(--startup-limit 120 --turn-limit 60)

for player in "python3 starter.py" "java Starter"; do
    "$isnork" check-player "${limits[@]}" "$player" | tee report
    if grep '^warn' report; then exit 1; fi
done

"$isnork" tournament "${limits[@]}" --strategy "exec:python3 starter.py,exec:java Starter,idle" \
    --board reef -n 3 --seeds 10 --out tournament
python3 - <<'PYTHON'
import collections, csv

totals = collections.Counter()
for dive in csv.DictReader(open("tournament/dives.csv")):
    assert not dive["failure"] and float(dive["stranded"]) == 0, dive
    totals[dive["strategy"]] += float(dive["score"])
idle = totals.pop("idle")
assert len(totals) == 2 and min(totals.values()) > idle, (totals, idle)
PYTHON

# Both play confined, and a confined player keeps to its memory.
printf '[[entry]]\nlabel = "%s"\nstrategy = "exec:%s"\n' python "python3 starter.py" java "java Starter" >roster.toml
"$isnork" tournament "${limits[@]}" --roster roster.toml -n 2 --check
for glutton in 'bytearray(3 << 30)' '__import__("mmap").mmap(-1, 3 << 30)'; do
    echo "$glutton" >glutton.py
    if "$isnork" dive --sandbox --strategy "exec:python3 glutton.py" 2>report; then exit 1; fi
    grep "It is confined" report
done

# Sharing a process and sleeping change no step and no letter.
for rules in standard classic; do
    for player in starter released; do
        "$isnork" dive "${limits[@]}" --strategy "exec:python3 $player.py" --board reef --rules $rules --trace $player.csv
    done
    cmp starter.csv released.csv
done

"$isnork" tune "${limits[@]}" --strategy "exec:python3 starter.py" -n 2 --budget 100 --out tuning
"$isnork" dive "${limits[@]}" --strategy "exec:python3 starter.py" -n 2 --params tuning/best.toml

# Spoils the Python starter with a sed script, and expects check-player to say so.
finds() {
    sed "$2" starter.py >spoilt.py
    status=0
    "$isnork" check-player "${limits[@]}" python3 spoilt.py >report 2>&1 || status=$?
    if [ "$status" != 1 ] || ! grep -qF -- "$1" report; then
        echo "check-player did not report: $1"
        cat report
        exit 1
    fi
}
finds "different results in two runs" 's/random.Random(dive\["key"\])/random.Random()/'
finds "depends on the dives before it" 's/random.Random(dive\["key"\])/SHARED/; s/^LAST_MINUTE/SHARED = random.Random(1)\n&/'
finds "behind the iSnork's back" 's/^        self.calls: .*/        self.calls = CALLS; CALLS.clear()/; s/^LAST_MINUTE/CALLS = set()\n&/'
finds "--set return_margin=0" 's/^        self.waypoint = BOAT/&; 1 \/ self.parameters["return_margin"]/'
finds "FAIL  no species" 's/max(worth, default=0)/max(worth)/'
finds 'printed `hi`' 's/^        self.waypoint = BOAT/&; print("hi", file=sys.__stdout__)/'
