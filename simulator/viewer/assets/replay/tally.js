// Keeps running totals of the points that have been earned and lost up to the current minute.
//
// When the minute changes, only the events between the old and the new minute are added or
// subtracted, so playing costs little even in a dive with many events.

import { allSpecies, countUntil, events, lastMinute, snorkelers } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { ScoreEvent, Snorkeler, Species } from "viewer/replay/recording.js" */

/**
 * @typedef {object} Totals
 * @property {number} payments the number of sightings that earned points
 * @property {number} earned the points earned from sightings
 * @property {number} lost the points lost to danger penalties, as a positive amount
 */

/**
 * The totals for each pair of snorkeler and species. `totalsFor` computes the keys.
 * @type {Map<number, Totals>}
 */
const totalsByKey = new Map();
/** The number of events, from the start of the dive, that the totals include. */
let includedEvents = 0;

/**
 * Returns the totals up to the current minute.
 * @param {Snorkeler | null} snorkeler null for the whole team
 * @param {Species | null} species null for all species
 * @returns {Readonly<Totals>}
 */
export function tally(snorkeler, species) {
  const dueEvents = countUntil(events, state.minute);
  while (includedEvents < dueEvents) {
    applyEvent(events[includedEvents], 1);
    includedEvents++;
  }
  while (includedEvents > dueEvents) {
    includedEvents--;
    applyEvent(events[includedEvents], -1);
  }
  return totalsFor(snorkeler, species);
}

/**
 * Returns the rescue penalties so far. They are charged in the last minute, and are 0 until then.
 * @param {Snorkeler | null} snorkeler null for the whole team
 * @returns {number}
 */
export function rescueCost(snorkeler) {
  if (state.minute < lastMinute) {
    return 0;
  }
  const included = snorkeler ? [snorkeler] : snorkelers;
  return included.reduce((sum, { rescue }) => sum + (rescue ?? 0), 0);
}

/**
 * Returns the score at the current minute.
 * @param {Snorkeler | null} snorkeler null for the whole team
 * @returns {number}
 */
export function score(snorkeler) {
  const { earned, lost } = tally(snorkeler, null);
  return earned - lost - rescueCost(snorkeler);
}

/**
 * Returns the stored totals for a snorkeler and a species, and creates them on first use.
 * @param {Snorkeler | null} snorkeler null for the whole team
 * @param {Species | null} species null for all species
 * @returns {Totals}
 */
function totalsFor(snorkeler, species) {
  // The key is an index into a table that has an extra row and an extra column for null.
  const row = snorkeler?.index ?? snorkelers.length;
  const column = species?.index ?? allSpecies.length;
  const key = row * (allSpecies.length + 1) + column;

  let totals = totalsByKey.get(key);
  if (!totals) {
    totals = { payments: 0, earned: 0, lost: 0 };
    totalsByKey.set(key, totals);
  }
  return totals;
}

/**
 * Adds an event to all the totals that it affects, or subtracts the event from them.
 * @param {ScoreEvent} event
 * @param {1 | -1} sign 1 to add, or -1 to subtract
 */
function applyEvent({ snorkeler, creature, earned, lost }, sign) {
  const { species } = creature;
  const affected = [
    totalsFor(snorkeler, species),
    totalsFor(snorkeler, null),
    totalsFor(null, species),
    totalsFor(null, null),
  ];
  for (const totals of affected) {
    if (earned > 0) {
      totals.payments += sign;
    }
    totals.earned += sign * earned;
    totals.lost += sign * lost;
  }
}
