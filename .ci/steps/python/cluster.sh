#!/usr/bin/env bash
# Plays on a Dask cluster on 127.0.0.1, and type-checks the Python round the tuner.
set -euo pipefail

venv=target/cluster-venv
[ -x $venv/bin/pip ] || python3 -m venv $venv
$venv/bin/pip install --quiet --disable-pip-version-check distributed mypy
$venv/bin/mypy --strict --cache-dir target/mypy --follow-imports skip --ignore-missing-imports \
  harness/runs/src/cluster/relay.py benchmarks/tuners/*.py
$venv/bin/python cli/tests/cluster/check.py target/release/isnork
