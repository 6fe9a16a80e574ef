#!/usr/bin/env bash
# The wheel installs and passes its tests, its types and stubs hold, and the notebook runs.
set -euo pipefail

venv=$PWD/target/package-venv
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
export PATH=$venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
pip install --quiet --no-compile numpy pandas pandas-stubs pettingzoo pytest mypy \
    nbclient ipykernel matplotlib
MATURIN_PEP517_ARGS="--profile quick --locked" pip install --quiet --no-deps --force-reinstall ./python

check_types() {
    mypy --config-file python/pyproject.toml --cache-dir target/mypy-package \
        python/isnork python/examples benchmarks/python
    MYPY_CACHE_DIR=target/mypy-stubs python -m mypy.stubtest \
        --mypy-config-file python/pyproject.toml isnork._native
    cargo clippy --profile quick --locked -p isnork-python --features extension --no-deps -- -D warnings
}
check_types &
types=$!

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
pytest --quiet -p no:cacheprovider python/tests
cp python/examples/settings.ipynb "$scratch"
jupyter execute "$scratch/settings.ipynb"
# The manual's examples, with the starter as the user's file.
cp players/starter.py "$scratch/my_player.py"
awk '$0 == "```" { inside = 0 } inside; $0 == "```python" { inside = 1 }' docs/python.md > "$scratch/manual.py"
(cd "$scratch" && python manual.py)
wait $types
