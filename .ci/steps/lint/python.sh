#!/usr/bin/env bash
# ruff on all Python code, and mypy on what no other step checks.
set -euo pipefail
python3 -m venv target/lint-venv
target/lint-venv/bin/pip install --quiet --disable-pip-version-check ruff mypy
target/lint-venv/bin/ruff check --no-cache .
target/lint-venv/bin/mypy --strict --cache-dir target/mypy benchmarks/class benchmarks/speed cli/tests/course
