#!/usr/bin/env bash
# Lints all Python code with ruff, and type-checks the scripts that no other step type-checks.
source "$(dirname "$0")/../../common.sh"

use_venv lint ruff mypy
ruff check --no-cache .
mypy --strict --cache-dir target/mypy benchmarks/class benchmarks/speed cli/tests/course
mypy --strict --cache-dir target/mypy cli/tests/sandbox
