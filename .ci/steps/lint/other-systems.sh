#!/usr/bin/env bash
# Type-checks the workspace, its tests and the Python extension for Windows and macOS, with warnings
# denied. Nothing is linked or run, so each system only needs its Rust standard library.
source "$(dirname "$0")/../../common.sh"

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# If rustup cannot add the targets, the step uses a whole toolchain from conda-forge.
conda_rust_version=1.96
conda_prefix=$PWD/target/conda-rust-$conda_rust_version

# Installs conda-forge's Rust, with the standard library of each target.
install_from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo "rustup could not add the targets ${targets[*]}, and micromamba is not installed." >&2
    exit 1
  fi

  local packages=("rust=$conda_rust_version")
  for target in "${targets[@]}"; do
    packages+=("rust-std-$target=$conda_rust_version")
  done
  micromamba create --yes --prefix "$conda_prefix" --override-channels --channel conda-forge \
    "${packages[@]}"
}

# The time limit is for machines that cannot reach rustup's server.
if timeout 120 rustup target add "${targets[@]}"; then
  cargo=(cargo)
else
  if [ ! -x "$conda_prefix/bin/cargo" ]; then
    install_from_conda_forge
  fi
  cargo=(micromamba run --prefix "$conda_prefix" cargo)
fi

# criterion depends on the crate `alloca`, whose build script compiles one C file. The result is
# never linked here, so a placeholder can stand in for each system's C compiler and archiver.
export TARGET_CC=$PWD/.ci/placeholder-c-tool TARGET_AR=$PWD/.ci/placeholder-c-tool
# The extension uses Python's stable ABI, so PyO3 needs no interpreter of the other system.
export PYO3_NO_PYTHON=1

for target in "${targets[@]}"; do
  echo "Checking for $target"
  RUSTFLAGS="-D warnings" "${cargo[@]}" check --target "$target" --workspace --all-targets \
    --features isnork-python/extension --locked --keep-going
done
