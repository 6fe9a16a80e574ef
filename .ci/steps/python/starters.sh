#!/usr/bin/env bash
# Checks the starter players in Python and Java: their types, `check-player`, a tournament, the
# sandbox and tuning. It then puts bugs into the Python starter, which `check-player` must find.
source "$(dirname "$0")/../../common.sh"

require_program javac default-jdk-headless
build_isnork
make_scratch

use_venv starters 'mypy>=2.5,<3'
mypy --strict --cache-dir /dev/null players

# A plain `cargo test` ignores these tests, because they need Python or Java.
cargo test --workspace --test it -- --ignored debugger thoughts::

cp cli/tests/released/stored/starter.py "$scratch/released.py"
cp players/starter.py players/Starter.java "$scratch"
cd "$scratch"
javac -Xlint:all -Werror Starter.java

# These time limits are generous, so that a busy machine does not fail the step.
limits=(--startup-limit 120 --turn-limit 60)

echo "Both starters pass check-player without a warning."
for player in "python3 starter.py" "java Starter"; do
  "$isnork" check-player "${limits[@]}" "$player" | tee report
  if grep '^warn' report; then
    exit 1
  fi
done

echo "Both starters always return to the boat, and score more than idle."
"$isnork" tournament "${limits[@]}" --strategy "exec:python3 starter.py,exec:java Starter,idle" \
  --board reef -n 3 --seeds 10 --out tournament
python3 - <<'PYTHON'
import collections
import csv

totals = collections.Counter()
for dive in csv.DictReader(open("tournament/dives.csv")):
    assert not dive["failure"] and float(dive["stranded"]) == 0, dive
    totals[dive["strategy"]] += float(dive["score"])

idle = totals.pop("idle")
assert len(totals) == 2 and min(totals.values()) > idle, (totals, idle)
PYTHON

echo "Both starters play in the sandbox."
cat >roster.toml <<'TOML'
[[entry]]
label = "python"
strategy = "exec:python3 starter.py"

[[entry]]
label = "java"
strategy = "exec:java Starter"
TOML
"$isnork" tournament "${limits[@]}" --roster roster.toml -n 2 --check

echo "A player in the sandbox cannot allocate or map 3 GiB."
for allocation in 'bytearray(3 << 30)' '__import__("mmap").mmap(-1, 3 << 30)'; do
  echo "$allocation" >allocate.py
  if "$isnork" dive --sandbox --strategy "exec:python3 allocate.py" 2>report; then
    exit 1
  fi
  grep "It is confined" report
done

# The current starter plays a whole team in one process, takes its turns in batches and sleeps
# through quiet minutes. None of that may change a step or a letter.
echo "The Python starter plays the same dives as the released one."
for rules in standard classic; do
  for player in starter released; do
    "$isnork" dive "${limits[@]}" --strategy "exec:python3 $player.py" --board reef \
      --rules "$rules" --trace "$player.csv"
  done
  cmp starter.csv released.csv
done

# The starters answer a batch of turns with one write. The host blames the first snorkeler whose
# answer is missing, so the answers before hers must arrive even if she never finishes.
echo "A crash or a hang in a batch of turns names the right snorkeler."
expect_blame() {
  "$isnork" dive -n 4 --startup-limit 120 --strategy "exec:$1" 2>report && exit 1
  grep "snorkeler 2 failed in minute 0" report
}
mkdir faulty
for fault in '1 / 0' 'time.sleep(600)'; do
  sed "s|^        letter = self.look_for_prizes|        if self.index == 2: $fault\n&|" starter.py >faulty/starter.py
  expect_blame "python3 faulty/starter.py"
done
for fault in 'throw new Error();' 'while (index == 2) {}'; do
  sed "s|^            listenForCalls(turn);|if (index == 2) $fault\n&|" Starter.java >faulty/Starter.java
  javac faulty/Starter.java
  expect_blame "java -cp faulty Starter"
done

# --show-stderr turns batches off. meddler.py changes its turn, which must not reach a teammate.
echo "Both starters play the same dives with and without batches."
sed 's/^        letter = self.look_for_prizes/        turn["cells"][self.index - 1][0] += 1\n&/' starter.py >meddler.py
for player in "python3 starter.py" "python3 meddler.py" "java Starter"; do
  "$isnork" dive "${limits[@]}" --strategy "exec:$player" --trace batched.csv
  "$isnork" dive "${limits[@]}" --strategy "exec:$player" --trace single.csv --show-stderr
  cmp batched.csv single.csv
done

echo "The Python starter can be tuned, and plays with the tuned values."
"$isnork" tune "${limits[@]}" --strategy "exec:python3 starter.py" -n 2 --budget 100 --out tuning
"$isnork" dive "${limits[@]}" --strategy "exec:python3 starter.py" -n 2 --params tuning/best.toml

# Usage: expect_report TEXT SED-SCRIPT
# Puts a bug into the Python starter with the sed script. `check-player` must then exit with
# status 1, and its report must contain the text.
expect_report() {
  local text=$1 sed_script=$2 status=0
  sed "$sed_script" starter.py >buggy.py
  "$isnork" check-player "${limits[@]}" python3 buggy.py >report 2>&1 || status=$?

  if [ "$status" != 1 ] || ! grep -qF -- "$text" report; then
    echo "check-player did not report: $text"
    cat report
    exit 1
  fi
}

echo "check-player finds the usual bugs."
# The random generator has no seed.
expect_report "different results in two runs" \
  's/random.Random(dive\["key"\])/random.Random()/'
# All dives share one random generator.
expect_report "depends on the dives before it" \
  's/random.Random(dive\["key"\])/SHARED/; s/^LAST_MINUTE/SHARED = random.Random(1)\n&/'
# The snorkelers share a global variable.
expect_report "behind the iSnork's back" \
  's/^        self.calls: .*/        self.calls = CALLS; CALLS.clear()/; s/^LAST_MINUTE/CALLS = set()\n&/'
# The player divides by a parameter that may be zero.
expect_report "--set return_margin=0" \
  's/^        self.waypoint = BOAT/&; 1 \/ self.parameters["return_margin"]/'
# The player crashes on a board without species.
expect_report "FAIL  no species" \
  's/max(worth, default=0)/max(worth)/'
# The player prints to the standard output, which the protocol uses.
expect_report "printed \`hi\`" \
  's/^        self.waypoint = BOAT/&; print("hi", file=sys.__stdout__)/'
