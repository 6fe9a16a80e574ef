#!/usr/bin/env bash
# Checks the sandbox at every version of Landlock. Ordinary programs in Python, Node and Java must
# work in it, forbidden acts must fail, and no team may pay for what another uses up.
source "$(dirname "$0")/../../common.sh"

require_program javac default-jdk-headless
require_program node nodejs
# The players run as another user, who may not be able to reach the Python on the PATH.
require_program /usr/bin/python3 python3
build_isnork

ISNORK=$isnork python3 cli/tests/sandbox/check.py
