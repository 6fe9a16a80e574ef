#!/usr/bin/env bash
# ruff on all Python code. The steps that run Python code check its types.
set -euo pipefail
python3 -m venv target/lint-venv
target/lint-venv/bin/pip install --quiet --disable-pip-version-check ruff
target/lint-venv/bin/ruff check --no-cache .
