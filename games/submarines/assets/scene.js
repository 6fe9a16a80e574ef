// What is on the board at one step, in truth or on one station's display.

/**
 * @typedef {{text: string, kind: string, submarine: number, cell?: number, area?: number}} Mark
 * @typedef {Mark & {digits: string, missed: number}} Sent
 * @typedef {{cell: number, heading: number, afloat: boolean, target?: number, reports: Mark[]}} Display
 * @typedef {{stations: Display[], frames: Sent[]}} Step
 *
 * @typedef {object} Replay
 * @property {number[]} tones
 * @property {[number, number][]} cells
 * @property {string[]} crews
 * @property {number[][]} areas
 * @property {Step[]} steps
 * @property {string} result
 *
 * @typedef {{submarine: number, cell: number, heading: number, afloat: boolean}} Boat
 * @typedef {{submarine: number, from: number, to: number}} Shot
 * @typedef {{submarine: number, cell: number, age: number, sunk: boolean}} Sighting
 * @typedef {{boats: Boat[], shots: Shot[], sightings: Sighting[], marks: Mark[]}} Scene
 */

export const ROLES = ["CONN", "SONAR", "TORPEDO"];

/**
 * CONN knows the true position, and TORPEDO the true target.
 * @param {Replay} replay
 * @param {number} step
 * @returns {Scene}
 */
export function truth(replay, step) {
  const { stations, frames } = replay.steps[step];
  const conns = stations.filter((_, station) => station % ROLES.length === 0);
  return {
    boats: conns.map((conn, submarine) => ({ ...conn, submarine })),
    shots: stations.flatMap((_, station) => shots(replay, step, station)),
    sightings: [],
    marks: frames,
  };
}

/**
 * @param {Replay} replay
 * @param {number} step
 * @param {number} station
 * @returns {Scene}
 */
export function display(replay, step, station) {
  const submarine = Math.floor(station / ROLES.length);
  /** @type {Map<number, Sighting>} */
  const latest = new Map();
  for (const [earlier, { stations }] of replay.steps.slice(0, step + 1).entries()) {
    for (const { submarine: other, cell, kind } of stations[station].reports) {
      if (other === submarine || cell === undefined) continue;
      latest.set(other, { submarine: other, cell, age: step - earlier, sunk: kind === "hit" });
    }
  }
  const shown = replay.steps[step].stations[station];
  return {
    boats: [{ ...shown, submarine }],
    shots: shots(replay, step, station),
    sightings: [...latest.values()],
    marks: shown.reports,
  };
}

/**
 * The station's running torpedo, if it has one, from the cell where it was fired.
 * @param {Replay} replay
 * @param {number} step
 * @param {number} station
 * @returns {Shot[]}
 */
function shots({ steps }, step, station) {
  const to = steps[step].stations[station].target;
  if (to === undefined) return [];
  let fired = step;
  while (fired > 0 && steps[fired - 1].stations[station].target !== undefined) fired -= 1;
  return [{ submarine: Math.floor(station / ROLES.length), from: steps[fired].stations[station].cell, to }];
}
