#!/usr/bin/env bash
# The API docs build without warnings, the examples are clean, and the manual's commands work.
set -euo pipefail

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
# As in the workspace, so that the examples reuse its libraries.
export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# The rest runs in a copy, where the manual's commands may create what they like. tar keeps the
# files' times, so that cargo builds nothing twice.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/copy"
tar -c --exclude={target,node_modules,.git,.venv} . | tar -x -C "$scratch/copy"
cd "$scratch/copy"
ln -s "$CARGO_TARGET_DIR" target

for crate in examples/*/ fuzz/; do
    cargo fmt --check --manifest-path "${crate}Cargo.toml"
    # The workspace's versions are already built.
    cp Cargo.lock "$crate"
done
for example in examples/*/; do
    cargo clippy --manifest-path "${example}Cargo.toml" -- -D warnings
done

# The tutorial's Rust is quoted from the examples, and must not drift from them.
blocks() { awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence { inside = 1 }' "$2"; }
if blocks rust docs/tutorial.md | grep -Fxv -f <(cat examples/*/src/main.rs); then
    echo "docs/tutorial.md: the lines above are not in examples/" >&2
    exit 1
fi

export CARGO_INSTALL_ROOT=$scratch BROWSER=true PATH=$scratch/bin:$CARGO_TARGET_DIR/release:$PATH
for page in README.md docs/class.md docs/commands.md docs/files.md docs/tutorial.md; do
    echo "Running the sh blocks of $page"
    # .ci/run has run the tests itself.
    blocks sh "$page" | sed '/^cargo test --workspace/d' > "$scratch/commands.sh"
    bash -euxo pipefail "$scratch/commands.sh" < /dev/null
done
