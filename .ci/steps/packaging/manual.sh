#!/usr/bin/env bash
# The API docs build without warnings, the examples are clean, and the manual's commands work.
set -euo pipefail

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
# As in the workspace, so that the examples reuse its libraries.
export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off
# The examples are built to see that they run, not for their speed.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_BENCH_OPT_LEVEL=0
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# The rest runs in a copy, where the manual's commands may create what they like. tar keeps the
# files' times, so that cargo builds nothing twice.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/copy"
tar -c --exclude={target,node_modules,.git,.venv} . | tar -x -C "$scratch/copy"
cd "$scratch/copy"
ln -s "$CARGO_TARGET_DIR" target

for crate in examples/*/ dev/fuzz/; do
    cargo fmt --check --manifest-path "${crate}Cargo.toml"
    # The workspace's versions are already built.
    cp Cargo.lock "$crate"
done
for example in examples/*/; do
    cargo clippy --all-targets --manifest-path "${example}Cargo.toml" -- -D warnings
done

# The manual's Rust is quoted from the examples, and must not drift from them.
blocks() { awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence { inside = 1 }' "$2"; }
for page in docs/tutorial.md docs/conventions.md; do
    if blocks rust $page | grep -Fxv -f <(cat examples/*/{src,benches}/*.rs 2>/dev/null); then
        echo "$page: the lines above are not in examples/" >&2
        exit 1
    fi
done

export CARGO_INSTALL_ROOT=$scratch BROWSER=true PATH=$scratch/bin:$CARGO_TARGET_DIR/release:$PATH
for page in README.md docs/{class,commands,conventions,files,improving,tutorial}.md; do
    echo "Running the sh blocks of $page"
    # .ci/run has run the tests itself.
    blocks sh "$page" | sed '/^cargo test --workspace/d' > "$scratch/commands.sh"
    bash -euxo pipefail "$scratch/commands.sh" < /dev/null
done

# The example that talks earns at least the Python starter's share of the reef.
talk tournament --strategy callers --seeds 200 --out callers
awk -F, 'NR == 2 { exit !($3 >= 0.65) }' callers/summary.csv
