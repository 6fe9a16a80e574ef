#!/usr/bin/env bash
# Measures what each part of pod's behaviour contributes to its score, for the table in docs/pod.md.
# It runs a tournament of pod and several variants. Each variant weakens one part as far as the
# bounds of its parameters allow.
#
# Usage: parts.sh SUITE OUT-FOLDER
set -euo pipefail
files=$(mktemp -d)
trap 'rm -rf "$files"' EXIT
entries=(--entry pod=pod)
without() {
  local label=$1
  shift
  printf '%s\n' "$@" >"$files/$label.toml"
  entries+=(--entry "$label=pod@$files/$label.toml")
}
without species-letters 'convention = "species"'
without no-spreading 'crowding = 0' 'fan_out = 0.05' 'elbow_room = 0'
without no-shadowing 'shadow_gain = 0.02' 'shadow_patience = 0'
without no-lurking 'lurk_gain = 0'
without no-hidden-danger 'unseen_risk = 0.1' 'trail_risk = 0.08' 'rumour_risk = 0.05'
without no-slack 'return_margin = 0' 'margin_growth = 0' 'slack_price = 0.1'
"${ISNORK:-target/release/isnork}" tournament --suite "$1" "${entries[@]}" --seeds 60 --out "$2"
