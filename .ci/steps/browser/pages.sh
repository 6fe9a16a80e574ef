#!/usr/bin/env bash
# Lints and type-checks every page script, then tests the pages in headless Chromium and Firefox.
# The variables CHROMIUM and FIREFOX can name browsers that are not on the PATH.
source "$(dirname "$0")/../../common.sh"

missing_browsers=()
if [ -z "${CHROMIUM:-}" ] && [ -z "$(type -P chromium chromium-browser google-chrome)" ]; then
  missing_browsers+=(chromium)
fi
if [ -z "${FIREFOX:-}" ] && [ -z "$(type -P firefox-esr firefox)" ]; then
  missing_browsers+=(firefox-esr)
fi
if [ ${#missing_browsers[@]} -gt 0 ]; then
  apt_install "${missing_browsers[@]}" fonts-dejavu-core
fi

build_isnork
make_scratch

cd dev/browser
npm ci --no-audit --no-fund
npm run lint

# The two test runs overlap, because each spends much of its time waiting for its browser.
PAGES_BROWSER=firefox npm test >"$scratch/firefox.log" 2>&1 &
firefox_tests=$!

status=0
PAGES_BROWSER=chromium npm test || status=$?
wait "$firefox_tests" || status=$?

echo "The same tests in Firefox:"
cat "$scratch/firefox.log"
exit "$status"
