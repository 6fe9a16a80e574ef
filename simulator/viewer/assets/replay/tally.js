// Running sums of the recorded events, for the team or a snorkeler, in all or by species.

import { countUntil, events, last, snorkelers, species } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { ScoreEvent, Snorkeler, Species } from "viewer/replay/recording.js" */
/** @typedef {{paid: number, earned: number, lost: number}} Sum `paid` counts payments */

/** @type {Map<number, Sum>} */
const sums = new Map();
let counted = 0;

/**
 * The sum up to the minute on show.
 * @param {Snorkeler | null} snorkeler null for the team
 * @param {Species | null} kind null for all species
 * @returns {Readonly<Sum>}
 */
export function tally(snorkeler, kind) {
  const due = countUntil(events, state.minute);
  while (counted < due) count(events[counted++], 1);
  while (counted > due) count(events[--counted], -1);
  return sumOf(snorkeler, kind);
}

/**
 * Rescue penalties, which show in the last minute.
 * @param {Snorkeler | null} snorkeler null for the team
 * @param {number} [minute]
 * @returns {number}
 */
export function rescueCost(snorkeler, minute = state.minute) {
  if (minute < last) return 0;
  return (snorkeler ? [snorkeler] : snorkelers).reduce((sum, { rescue }) => sum + (rescue ?? 0), 0);
}

/**
 * @param {Snorkeler | null} snorkeler null for the team
 * @returns {number}
 */
export function score(snorkeler) {
  const { earned, lost } = tally(snorkeler, null);
  return earned - lost - rescueCost(snorkeler);
}

/**
 * @param {Snorkeler | null} snorkeler
 * @param {Species | null} kind
 * @returns {Sum}
 */
function sumOf(snorkeler, kind) {
  const key = (snorkeler?.index ?? snorkelers.length) * (species.length + 1) + (kind?.index ?? species.length);
  const sum = sums.get(key) ?? { paid: 0, earned: 0, lost: 0 };
  sums.set(key, sum);
  return sum;
}

/**
 * @param {ScoreEvent} event
 * @param {1 | -1} sign
 */
function count({ snorkeler, creature: { kind }, earned, lost }, sign) {
  for (const sum of [sumOf(snorkeler, kind), sumOf(snorkeler, null), sumOf(null, kind), sumOf(null, null)]) {
    sum.paid += sign * Math.sign(earned);
    sum.earned += sign * earned;
    sum.lost += sign * lost;
  }
}
