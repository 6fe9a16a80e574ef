// Works out what to draw at one step of a replay: either the true state of the match, or what one
// station displays. Step 0 is the start of the match, and step n is the end of turn n - 1.
// Stations are numbered by submarine and then by role, so station 4 is submarine 1's SONAR.

/**
 * The recording that is embedded in the page. `src/replay.rs` writes it and explains its fields.
 * @typedef {{text: string, kind: string, submarine: number, cell?: number, area?: number}} Mark
 * @typedef {Mark & {digits: string, missed: number}} SentFrame
 * @typedef {{cell: number, heading: number, afloat: boolean, target?: number, reports: Mark[]}} StationState
 * @typedef {{stations: StationState[], frames: SentFrame[]}} Step
 *
 * @typedef {object} Replay
 * @property {number[]} tones
 * @property {[number, number][]} cells
 * @property {string[]} crews
 * @property {number[][]} areas
 * @property {Step[]} steps
 * @property {string} result
 */

/**
 * The things that are drawn. A `Boat` is a submarine, and a `Shot` is a running torpedo. A `Sighting`
 * is an enemy's last known cell, and its `age` is in turns.
 * @typedef {{submarine: number, cell: number, heading: number, afloat: boolean}} Boat
 * @typedef {{submarine: number, from: number, to: number}} Shot
 * @typedef {{submarine: number, cell: number, age: number, sunk: boolean}} Sighting
 * @typedef {{boats: Boat[], shots: Shot[], sightings: Sighting[], marks: Mark[]}} Scene
 */

export const ROLES = ["CONN", "SONAR", "TORPEDO"];

/**
 * Returns the true state of the match. The positions come from the CONN stations, and the torpedoes'
 * targets from the TORPEDO stations.
 * @param {Replay} replay
 * @param {number} step
 * @returns {Scene}
 */
export function trueScene(replay, step) {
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
 * Returns what one station displays: its own submarine and torpedo, its latest sighting of each
 * enemy, and its reports of this turn.
 * @param {Replay} replay
 * @param {number} step
 * @param {number} station
 * @returns {Scene}
 */
export function stationScene(replay, step, station) {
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
 * Returns a list that holds the station's running torpedo, or is empty if there is none.
 * @param {Replay} replay
 * @param {number} step
 * @param {number} station
 * @returns {Shot[]}
 */
function shots({ steps }, step, station) {
  const to = steps[step].stations[station].target;
  if (to === undefined) return [];

  // The torpedo was fired in the earliest of the consecutive steps that have a target.
  let fired = step;
  while (fired > 0 && steps[fired - 1].stations[station].target !== undefined) fired -= 1;
  return [{ submarine: Math.floor(station / ROLES.length), from: steps[fired].stations[station].cell, to }];
}
