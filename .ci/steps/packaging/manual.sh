#!/usr/bin/env bash
# Checks the documentation. The API docs must build without warnings, the example crates must pass
# clippy, and the commands in the manual must work.
source "$(dirname "$0")/../../common.sh"

build_isnork
make_scratch

export CARGO_TARGET_DIR=$PWD/target
# The example crates are outside the workspace. Giving them its dev profile lets them reuse the
# dependencies that it has built.
export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off

RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# The rest runs in a copy of the repository, where the manual's commands may create any files.
# tar keeps the modification times, so Cargo does not rebuild the workspace.
mkdir "$scratch/copy"
tar -c --exclude={target,node_modules,.git,.venv} . | tar -x -C "$scratch/copy"
cd "$scratch/copy"
ln -s "$CARGO_TARGET_DIR" target

for example in examples/*/; do
  # The workspace's lock file selects the versions that are already built.
  cp Cargo.lock "$example"
  cargo clippy --all-targets --manifest-path "${example}Cargo.toml" -- -D warnings
done

# The manual quotes its Rust code from the examples, so each quoted line must be found there.
find examples/*/ -name '*.rs' -exec cat {} + >"$scratch/example-lines"
for page in docs/tutorial.md docs/conventions.md; do
  if code_blocks rust "$page" | grep -Fxv -f "$scratch/example-lines"; then
    echo "$page: the lines above are not in examples/" >&2
    exit 1
  fi
done

# `cargo install` puts programs in the scratch folder, and `--open` runs `true` as the browser.
export CARGO_INSTALL_ROOT=$scratch BROWSER=true
export PATH=$scratch/bin:$CARGO_TARGET_DIR/release:$PATH

# Runs the `sh` blocks of the page $1 as one script. It leaves out `cargo test --workspace`, which
# is the job of rust/tests.sh.
run_commands_of() {
  echo "Running the sh blocks of $1"
  code_blocks sh "$1" | sed '/^cargo test --workspace/d' >"$scratch/commands.sh"
  bash -euxo pipefail "$scratch/commands.sh" </dev/null
}

run_commands_of README.md

# The other pages build only the example crates, whose speed does not matter here. Less
# optimisation shortens those builds.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_BENCH_OPT_LEVEL=0
for page in docs/{class,commands,conventions,debugging,files,improving,tutorial}.md; do
  run_commands_of "$page"
done

# docs/class.md has gone from submissions to grades and handouts.
grep -q '^anemone,.*,0,true$' class/grades.csv
test -s class/handouts/anemone/worst.html

# docs/conventions.md has installed the example `talk`. Its strategy `callers` must earn a share of
# at least 0.65 on the default board, as the Python starter does. The share is the third column.
talk tournament --strategy callers --seeds 200 --out callers
awk -F, 'NR == 2 { exit !($3 >= 0.65) }' callers/summary.csv
