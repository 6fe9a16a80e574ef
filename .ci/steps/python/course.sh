#!/usr/bin/env bash
# Checks the Java host that runs players written for the course's simulator. The host must compile
# without warnings, and must play the test players in cli/tests/course.
source "$(dirname "$0")/../../common.sh"

require_program javac default-jdk-headless
build_isnork
make_scratch

javac -Xlint:all,-missing-explicit-ctor -Werror -d "$scratch" \
  simulator/bridge/src/host/course/java/*.java
ISNORK=$isnork python3 cli/tests/course/check.py
