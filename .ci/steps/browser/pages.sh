#!/usr/bin/env bash
# Lints and type-checks every page script, then tests the pages in headless Chromium and Firefox.
set -euo pipefail

missing=()
[ -n "${CHROMIUM:-}$(type -P chromium chromium-browser google-chrome)" ] || missing+=(chromium)
[ -n "${FIREFOX:-}$(type -P firefox-esr firefox)" ] || missing+=(firefox-esr)
if [ ${#missing[@]} -gt 0 ]; then
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" fonts-dejavu-core
fi

cd dev/browser
npm ci --no-audit --no-fund
npm run lint

# Side by side, since each spends much of its time waiting for its browser.
firefox_log=$(mktemp)
trap 'rm -f "$firefox_log"' EXIT
PAGES_BROWSER=firefox npm test >"$firefox_log" 2>&1 &
status=0
PAGES_BROWSER=chromium npm test || status=$?
wait $! || status=$?
echo "== in Firefox"
cat "$firefox_log"
exit $status
