#!/usr/bin/env bash
# Checks both ways to install the program without a checkout: from packaged crates, as crates.io
# would serve them, and from a git URL. Each installed program must tune in an empty folder.
# To save time, both installs are debug builds and share their dependencies.
source "$(dirname "$0")/../../common.sh"

make_scratch

# In the workspace's own target folder, `cargo install --git` would mistake the crates that were
# built there for its own.
export CARGO_TARGET_DIR=$scratch/target
export CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_LTO=off CARGO_INCREMENTAL=0

# Prints the name of each workspace member that has `publish = false`.
unpublished_packages() {
  cargo metadata --no-deps --format-version 1 | python3 -c '
import json
import sys

for package in json.load(sys.stdin)["packages"]:
    if package["publish"] == []:
        print(package["name"])
'
}

# Checks that the unpacked crate in the folder $1 has complete metadata and both licences.
check_package() {
  local folder=$1
  for key in description license readme keywords categories rust-version; do
    if ! grep -q "^$key = [\"[]" "$folder/Cargo.toml"; then
      echo "$(basename "$folder") has no $key" >&2
      exit 1
    fi
  done
  for licence in LICENSE-*; do
    cmp "$licence" "$folder/$licence"
  done
}

# Runs a short search with the program that is installed under the folder $1.
tune_in_an_empty_folder() {
  mkdir "$1/empty"
  (
    cd "$1/empty"
    ../bin/isnork tune --strategy sweep -n 1 --budget 300
    test -s runs/tune-1/best.toml
  )
}

echo "Packaging every published crate"
exclusions=()
for name in $(unpublished_packages); do
  exclusions+=(--exclude "$name")
done
# Installing compiles the packages, so verifying them here would compile them twice.
cargo package --workspace "${exclusions[@]}" --allow-dirty --no-verify

# The patches make Cargo use the unpacked libraries instead of looking for them on crates.io.
patches=()
mkdir "$scratch/packages"
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
  tar -xzf "$archive" -C "$scratch/packages"
  name_and_version=$(basename "$archive" .crate)
  name=${name_and_version%-[0-9]*}
  folder=$scratch/packages/$name_and_version
  check_package "$folder"

  if [ "$name" = isnork ]; then
    program_folder=$folder
  else
    patches+=(--config "patch.crates-io.$name.path='$folder'")
  fi
done

echo "Installing from the packages"
# The packaged lock file expects our crates on crates.io. The workspace's lock file has the same
# versions, and accepts the patches.
cp Cargo.lock "$program_folder"
cargo install --debug --locked --path "$program_folder" --root "$scratch/from-packages" \
  "${patches[@]}"
tune_in_an_empty_folder "$scratch/from-packages"

echo "Installing from git"
# A temporary repository holds the working tree as it is, including uncommitted changes.
repository=$scratch/repository
git init --quiet --bare "$repository"
git --git-dir "$repository" --work-tree . add --all
git --git-dir "$repository" --work-tree . -c user.name=ci -c user.email=ci@localhost \
  commit --quiet --message "Snapshot"
cargo install --debug --locked --git "file://$repository" --root "$scratch/from-git" isnork
tune_in_an_empty_folder "$scratch/from-git"

# Only the install from git has the workspace's optimisation settings, which must not change a
# result.
cmp "$scratch"/from-{packages,git}/empty/runs/tune-1/trials.csv
