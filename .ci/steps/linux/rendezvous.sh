#!/usr/bin/env bash
# The rendezvous game on the release build: a full 50×50 board within 100 MB, and every claim.
set -euo pipefail

for strategy in random combined pinkeye pinkeye-late memory-chase muster; do
    # The limit is on address space, which is never less than the memory in use.
    (
        ulimit -v 97000
        target/release/isnork rendezvous play --width 50 --density 100% --strategy "$strategy" --json
    ) | grep '"finished":true' >/dev/null
done

target/release/isnork rendezvous claims --seeds 10
