#!/usr/bin/env bash
# Every crate packages, and the binary tunes in an empty folder once installed from those packages
# or from a git URL. Both installs are unoptimised, and share their libraries.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Not the workspace's folder: `cargo install --git` would take the crates built there for its own.
export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off CARGO_INCREMENTAL=0

tunes_in_an_empty_folder() {
    mkdir "$1/empty"
    (cd "$1/empty" && ../bin/isnork tune --strategy sweep -n 1 --budget 300 && test -s runs/tune-1/best.toml)
}

# Installing compiles every package, so verifying each one first would do that work twice.
cargo package --workspace --allow-dirty --no-verify

mkdir "$scratch/packages"
patches=()
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzf "$archive" -C "$scratch/packages"
    package=$(basename "$archive" .crate)
    folder=$scratch/packages/$package
    for key in description license readme keywords categories rust-version; do
        grep -q "^$key = [\"[]" "$folder/Cargo.toml" || { echo "$package has no $key" >&2; exit 1; }
    done
    for licence in LICENSE-*; do
        cmp "$licence" "$folder/$licence"
    done
    name=${package%-[0-9]*}
    if [ "$name" = isnork ]; then
        binary=$folder
    else
        patches+=(--config "patch.crates-io.$name.path='$folder'")
    fi
done
# The packaged lock file names the registry's copies; the workspace's has the same versions.
cp Cargo.lock "$binary"
cargo install --debug --locked --path "$binary" --root "$scratch/from-packages" "${patches[@]}"
tunes_in_an_empty_folder "$scratch/from-packages"

# A repository of the files as they are now, committed or not.
git init --quiet --bare "$scratch/repository"
snapshot() { git --git-dir "$scratch/repository" --work-tree . -c user.name=ci -c user.email=ci@localhost "$@"; }
snapshot add --all
snapshot commit --quiet --message "Snapshot"
cargo install --debug --locked --git "file://$scratch/repository" --root "$scratch/from-git" isnork
tunes_in_an_empty_folder "$scratch/from-git"

# One was built with the workspace's profile and one without, which must not change a result.
cmp "$scratch"/from-{packages,git}/empty/runs/tune-1/trials.csv
