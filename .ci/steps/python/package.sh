#!/usr/bin/env bash
# Builds and installs the Python package. It then checks the package's types, runs its tests, and
# runs the example notebook and the examples in the manual.
source "$(dirname "$0")/../../common.sh"

make_scratch
use_venv package numpy pandas pandas-stubs pettingzoo pytest mypy nbclient ipykernel matplotlib

# The dev profile builds much faster than the release profile, and still optimises the dives.
MATURIN_PEP517_ARGS="--profile dev --locked" \
  pip install --quiet --no-deps --force-reinstall ./python

# Type-checks the Python code, compares the stubs with the compiled extension, and lints the
# extension's Rust code.
check_types() {
  mypy --config-file python/pyproject.toml --cache-dir target/mypy-package \
    python/isnork python/examples benchmarks/python
  MYPY_CACHE_DIR=target/mypy-stubs python -m mypy.stubtest \
    --mypy-config-file python/pyproject.toml isnork._native
  cargo clippy --locked -p isnork-python --features extension --no-deps -- -D warnings
}

# The type checks run beside the tests, to use a second core.
check_types &
type_checks=$!

pytest --quiet -p no:cacheprovider python/tests

cp python/examples/settings.ipynb "$scratch"
jupyter execute "$scratch/settings.ipynb"

# The manual's examples expect the reader's own player in my_player.py.
cp players/starter.py "$scratch/my_player.py"
code_blocks python docs/python.md >"$scratch/manual.py"
(cd "$scratch" && python manual.py)

wait "$type_checks"
