#!/usr/bin/env bash
# Lints and type-checks every page script, then tests the pages in headless Chromium.
set -euo pipefail

if [ -z "${CHROMIUM:-}" ] && [ -z "$(type -P chromium chromium-browser google-chrome)" ]; then
    as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi

cd browser
npm ci --no-audit --no-fund
npm run lint
npm test
