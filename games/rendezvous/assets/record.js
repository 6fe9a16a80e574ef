// Reads the recorded game, answers questions about it, and holds the state that the page is showing.

import { readData } from "reports/page.js";

/**
 * The recording that is embedded in the page. Its fields are described in src/replay.rs.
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

/** The numbers of all the Friends, in ascending order. */
export const everyone = Array.from({ length: friends }, (_, friend) => friend);

/**
 * The state that the page is showing. `fraction` says how far the animation has moved from `round`
 * toward the next round, from 0 to 1. `followed` is the number of the Friend whom the user is
 * following, or -1 if the page shows everyone.
 */
export const shown = { round: 0, fraction: 0, followed: -1 };

/**
 * Returns the index of the cell on which a Friend stands after a round.
 * @param {number} friend
 * @param {number} [round]
 * @returns {number}
 */
export function cellOf(friend, round = shown.round) {
  return replay.cells[Math.min(round, replay.outcome.rounds) * friends + friend] ?? 0;
}

/**
 * Returns the round in which a Friend learns a piece, or -1 if it never does.
 * @param {number} friend
 * @param {number} piece
 * @returns {number}
 */
export function learntIn(friend, piece) {
  return replay.learnt[friend * friends + piece] ?? -1;
}

/**
 * Returns whether a Friend knows a piece in the round that is shown.
 * @param {number} friend
 * @param {number} piece
 * @returns {boolean}
 */
export function knows(friend, piece) {
  const round = learntIn(friend, piece);
  return round >= 0 && round <= shown.round;
}

/** For each Friend, the rounds in which it learns its pieces. They are sorted, for `knownCount`'s binary search. */
const learningRounds = everyone.map((friend) => {
  const byPiece = replay.learnt.slice(friend * friends, (friend + 1) * friends);
  return Int32Array.from(byPiece.filter((round) => round >= 0)).sort();
});

/**
 * Returns how many pieces a Friend knows after a round.
 * @param {number} friend
 * @param {number} [round]
 * @returns {number}
 */
export function knownCount(friend, round = shown.round) {
  const rounds = learningRounds[friend] ?? [];
  let low = 0;
  let high = rounds.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rounds[middle] ?? 0) <= round) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Returns the fraction of the pieces that the average Friend knows after a round.
 * @param {number} round
 * @returns {number}
 */
export function shareKnown(round) {
  return everyone.reduce((sum, friend) => sum + knownCount(friend, round), 0) / friends ** 2;
}

/**
 * Returns the traces on the board in the round that is shown.
 * @returns {Map<number, number[]>} a map from a cell's index to the pieces whose traces lie there
 */
export function visibleTraces() {
  /** @type {Map<number, number[]>} */
  const byCell = new Map();
  for (const [cell, piece, from, gone] of replay.traces) {
    // The traces are listed in the order in which they appear, so the rest are in the future too.
    if (from > shown.round) break;
    const hasExpired = gone !== 0 && gone <= shown.round;
    if (hasExpired) continue;

    const pieces = byCell.get(cell);
    if (pieces) pieces.push(piece);
    else byCell.set(cell, [piece]);
  }
  return byCell;
}
