// Counts the creatures that have been in sight, whether or not they paid any points.
//
// The recording lists only payments, so sightings are computed from the tracks. That is slow on a
// large board, so each species is computed when it is first needed, and then cached.

import {
  allSpecies,
  creatures,
  inSight,
  lastMinute,
  sight,
  snorkelers,
} from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { Creature, Snorkeler, Species } from "viewer/replay/recording.js" */

/** @type {Creature[][]} */
const creaturesBySpecies = allSpecies.map(() => []);
for (const creature of creatures) {
  creaturesBySpecies[creature.species.index].push(creature);
}

/**
 * The cached results of `firstSightMinutes`, with one key for each pair of viewer and species.
 * @type {Map<number, number[]>}
 */
const cache = new Map();

/**
 * Returns the first minute in which any of `viewers` sees a creature. If nobody ever sees the
 * creature, the result is the minute after the end of the dive.
 * @param {Snorkeler[]} viewers
 * @param {Creature} creature
 * @returns {number}
 */
function firstSightMinute(viewers, creature) {
  const sightReach = sight[0];
  let earliest = lastMinute + 1;
  for (const { track } of viewers) {
    let minute = 0;
    while (minute < earliest) {
      const from = track.at(minute);
      const to = creature.track.at(minute);
      if (inSight(from, to)) {
        earliest = minute;
      }
      // Each of the two moves at most one cell a minute, so the gap closes by at most two cells a
      // minute. The search skips the minutes in which the creature must still be out of sight.
      const gap = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])) - sightReach;
      minute += Math.max(1, Math.ceil(gap / 2));
    }
  }
  return earliest;
}

/**
 * Returns the minute in which each creature of a species is first seen.
 * @param {Snorkeler | null} snorkeler the viewer, or null for the whole team
 * @param {Species} species
 * @returns {number[]}
 */
function firstSightMinutes(snorkeler, species) {
  const viewerIndex = snorkeler?.index ?? snorkelers.length;
  const key = viewerIndex * allSpecies.length + species.index;
  let minutes = cache.get(key);
  if (!minutes) {
    const viewers = snorkeler ? [snorkeler] : snorkelers;
    minutes = creaturesBySpecies[species.index].map((creature) =>
      firstSightMinute(viewers, creature),
    );
    cache.set(key, minutes);
  }
  return minutes;
}

/**
 * Returns how many creatures of a species have been in sight, up to the current minute.
 * @param {Snorkeler | null} snorkeler the viewer, or null for the whole team
 * @param {Species} species
 * @returns {number}
 */
export function seenCount(snorkeler, species) {
  let count = 0;
  for (const minute of firstSightMinutes(snorkeler, species)) {
    if (minute <= state.minute) {
      count++;
    }
  }
  return count;
}
