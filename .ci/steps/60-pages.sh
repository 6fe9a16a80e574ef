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

cd browser
npm ci --no-audit --no-fund
npm run lint
PAGES_BROWSER=chromium npm test
PAGES_BROWSER=firefox npm test
