#!/usr/bin/env bash
# Plays on a Dask cluster on 127.0.0.1. It also type-checks the cluster's relay script, and the
# scripts that compare the tuner with other optimisers.
source "$(dirname "$0")/../../common.sh"

build_isnork
use_venv cluster distributed mypy

mypy --strict --cache-dir target/mypy --follow-imports skip --ignore-missing-imports \
  harness/runs/src/cluster/relay.py benchmarks/tuners/*.py
python cli/tests/cluster/check.py "$isnork"
