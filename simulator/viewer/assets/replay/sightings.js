// Which creatures have been in sight, whether or not they paid. Worked out a species at a time.

import { creatures, inSight, last, sight, snorkelers, species } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { Creature, Snorkeler, Species } from "viewer/replay/recording.js" */

/** @type {Creature[][]} */
const individuals = species.map(() => []);
for (const creature of creatures) individuals[creature.kind.index].push(creature);

/** @type {Map<number, number[]>} the minutes of first sight, by viewer and species */
const known = new Map();

/**
 * @param {Snorkeler[]} viewers
 * @param {Creature} creature
 * @returns {number} the first minute in which one of them sees it, or one after the last
 */
function firstSight(viewers, creature) {
  let first = last + 1;
  for (const { track } of viewers) {
    for (let minute = 0; minute < first; ) {
      const [from, to] = [track.at(minute), creature.track.at(minute)];
      if (inSight(from, to)) first = minute;
      // A track moves at most a cell a minute, so a gap closes by at most two.
      const gap = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])) - sight[0];
      minute += Math.max(1, Math.ceil(gap / 2));
    }
  }
  return first;
}

/**
 * @param {Snorkeler | null} snorkeler null for the team
 * @param {Species} kind
 * @returns {number} its individuals that have been in sight up to the minute on show
 */
export function seenCount(snorkeler, kind) {
  const key = (snorkeler?.index ?? snorkelers.length) * species.length + kind.index;
  const minutes = known.get(key) ?? individuals[kind.index].map((creature) => firstSight(snorkeler ? [snorkeler] : snorkelers, creature));
  known.set(key, minutes);
  return minutes.reduce((count, minute) => count + Number(minute <= state.minute), 0);
}
