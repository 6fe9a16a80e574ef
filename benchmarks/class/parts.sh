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

# Usage: add_variant LABEL ASSIGNMENT...
# Writes the assignments to a parameter file, and enters pod with that file in the tournament.
add_variant() {
  local label=$1
  shift
  printf '%s\n' "$@" >"$files/$label.toml"
  entries+=(--entry "$label=pod@$files/$label.toml")
}

add_variant species-letters 'convention = "species"'
add_variant no-spreading 'crowding = 0' 'fan_out = 0.05' 'elbow_room = 0'
add_variant no-shadowing 'shadow_gain = 0.02' 'shadow_patience = 0'
add_variant no-lurking 'lurk_gain = 0'
add_variant no-hidden-danger 'unseen_risk = 0.1' 'trail_risk = 0.08' 'rumour_risk = 0.05'
add_variant no-slack 'return_margin = 0' 'margin_growth = 0' 'slack_price = 0.1'

"${ISNORK:-target/release/isnork}" tournament --suite "$1" "${entries[@]}" --seeds 60 --out "$2"
