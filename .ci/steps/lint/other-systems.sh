#!/usr/bin/env bash
# Type-checks and lints the workspace, its tests and the Python extension for Windows and macOS.
# Nothing is linked or run, so the step only needs Rust's standard library for each system.
source "$(dirname "$0")/../../common.sh"

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

rust_version=$(rustc --version | cut -d ' ' -f 2)
conda_prefix=$PWD/target/conda-rust-std-$rust_version

# Installs the targets' standard libraries from conda-forge. Its packages hold the official builds,
# so they work with the installed compiler of the same version.
install_from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo "rustup could not add the targets ${targets[*]}, and micromamba is not installed." >&2
    exit 1
  fi

  local packages=()
  for target in "${targets[@]}"; do
    packages+=("rust-std-$target=$rust_version")
  done
  micromamba create --yes --quiet --no-deps --prefix "$conda_prefix" \
    --override-channels --channel conda-forge "${packages[@]}"
}

# The time limit is for machines that cannot reach rustup's server.
if [ ! -d "$conda_prefix/lib/rustlib" ] && ! timeout 60 rustup target add "${targets[@]}"; then
  install_from_conda_forge
fi
if [ -d "$conda_prefix/lib/rustlib" ]; then
  # With --target, Cargo does not pass these flags to build scripts and procedural macros.
  export RUSTFLAGS="--sysroot=$conda_prefix"
fi

# criterion depends on the crate `alloca`, whose build script compiles one C file. The result is
# never linked here, so a placeholder can stand in for each system's C compiler and archiver.
export TARGET_CC=$PWD/.ci/placeholder-c-tool TARGET_AR=$PWD/.ci/placeholder-c-tool
# The extension uses Python's stable ABI, so PyO3 needs no interpreter of the other system.
export PYO3_NO_PYTHON=1

for target in "${targets[@]}"; do
  echo "Checking for $target"
  cargo clippy --target "$target" --workspace --all-targets --features isnork-python/extension \
    --locked --keep-going -- -D warnings
done
