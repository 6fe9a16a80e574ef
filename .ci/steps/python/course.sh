#!/usr/bin/env bash
# The host for the course's Java players, tried with players of our own. 40-players.sh installs a JDK.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
javac -Xlint:all,-missing-explicit-ctor -Werror -d "$scratch" simulator/bridge/src/host/course/java/*.java
ISNORK=target/release/isnork python3 cli/tests/course/check.py
