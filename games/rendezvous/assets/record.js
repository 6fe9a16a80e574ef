// The recorded game, and what the page is showing of it.

import { readData } from "reports/page.js";

/**
 * The fields are described in src/replay.rs.
 * @typedef {object} Replay
 * @property {{width: number, height: number, friends: number}} setting
 * @property {{rounds: number, finished: boolean}} outcome
 * @property {string[]} seats
 * @property {number[]} cells
 * @property {number[]} learnt
 * @property {[number, number, number, number][]} traces
 */

/** @type {Replay} */
export const replay = readData("replay");
export const { width, height, friends } = replay.setting;
export const everyone = Array.from({ length: friends }, (_, friend) => friend);

/** `followed` is a Friend, or -1 for everyone. */
export const shown = { round: 0, fraction: 0, followed: -1 };

/**
 * @param {number} friend
 * @param {number} [round]
 * @returns {number}
 */
export function cellOf(friend, round = shown.round) {
  return replay.cells[Math.min(round, replay.outcome.rounds) * friends + friend] ?? 0;
}

/**
 * The round in which a Friend learns a piece, or -1 if it never does.
 * @param {number} friend
 * @param {number} piece
 * @returns {number}
 */
export function learntIn(friend, piece) {
  return replay.learnt[friend * friends + piece] ?? -1;
}

/**
 * @param {number} friend
 * @param {number} piece
 * @returns {boolean}
 */
export function knows(friend, piece) {
  const round = learntIn(friend, piece);
  return round >= 0 && round <= shown.round;
}

/** Each Friend's rounds of learning, in order, so that counting its pieces is a bisection. */
const learning = everyone.map((friend) =>
  Int32Array.from(replay.learnt.slice(friend * friends, (friend + 1) * friends).filter((round) => round >= 0)).sort(),
);

/**
 * @param {number} friend
 * @param {number} [round]
 * @returns {number}
 */
export function knownCount(friend, round = shown.round) {
  const rounds = learning[friend] ?? [];
  let [low, high] = [0, rounds.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rounds[middle] ?? 0) <= round) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The share of all pairs of a Friend and a piece in which the Friend knows the piece.
 * @param {number} round
 * @returns {number}
 */
export function shareKnown(round) {
  return everyone.reduce((sum, friend) => sum + knownCount(friend, round), 0) / friends ** 2;
}

/** @returns {Map<number, number[]>} the pieces whose traces lie on each cell */
export function visibleTraces() {
  /** @type {Map<number, number[]>} */
  const byCell = new Map();
  for (const [cell, piece, from, gone] of replay.traces) {
    if (from > shown.round) break;
    if (gone !== 0 && gone <= shown.round) continue;
    const pieces = byCell.get(cell);
    if (pieces) pieces.push(piece);
    else byCell.set(cell, [piece]);
  }
  return byCell;
}
