#!/usr/bin/env bash
# Checks that the rendezvous game plays a full 50×50 board within 100 MB of memory, and that the
# experiment behind each of its claims runs.
source "$(dirname "$0")/../../common.sh"

build_isnork

for strategy in random combined pinkeye pinkeye-late memory-chase muster; do
  (
    # This limits the address space, in KiB. The memory in use is never larger than that.
    ulimit -v 97000
    "$isnork" rendezvous play --width 50 --density 100% --strategy "$strategy" --json
  ) | grep '"finished":true' >/dev/null
done

"$isnork" rendezvous claims --seeds 10
