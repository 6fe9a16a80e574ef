// The letters of the dive, gathered into what the team's convention makes of them.

import { countUntil, firstMinute, formatCell, snorkelers, words } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { Snorkeler, Word } from "viewer/replay/recording.js" */
/** @typedef {{minute: number, sender: Snorkeler, letters: string, word?: Word}} Message `minute` is its last letter's */

const ECHO_MINUTES = 4;

const longestWord = words.reduce((longest, { letters }) => Math.max(longest, letters.length), 1);

/** The words, and each letter that is part of none, in order of time. */
export const messages = collectMessages();

/** @returns {Message[]} */
function collectMessages() {
  const unread = snorkelers.map(({ letters }) => [...letters]);
  /** @type {Message[]} */
  const all = words.map((word) => ({ ...word, minute: word.minute + word.letters.length - 1, word }));
  for (const { sender, minute, letters } of words) unread[sender.index].fill(" ", minute, minute + letters.length);
  for (const sender of snorkelers) {
    unread[sender.index].forEach((letters, minute) => {
      if (letters !== " ") all.push({ minute, sender, letters });
    });
  }
  return all.sort((a, b) => a.minute - b.minute || b.sender.index - a.sender.index);
}

/**
 * @param {number} after
 * @param {number} until
 * @returns {Word[]} those that end in these minutes
 */
function wordsEnding(after, until) {
  return messages.slice(countUntil(messages, after), countUntil(messages, until)).flatMap(({ word }) => word ?? []);
}

/** @returns {Word[]} */
export function wordsJustHeard() {
  return wordsEnding(state.minute - ECHO_MINUTES, state.minute);
}

/** @returns {Word[]} those that have begun, and not ended */
export function wordsBeingPressed() {
  return wordsEnding(state.minute, state.minute + longestWord).filter(({ minute }) => minute <= state.minute);
}

/**
 * @param {Message} message
 * @returns {string}
 */
export function meaning({ minute, word }) {
  if (word) return `${word.kind.name}${word.id === null ? "" : ` #${word.id}`} ${word.cell ? `near ${formatCell(word.cell)}` : "in sight"}`;
  if (minute < firstMinute) return "opening call, as a sound check";
  return words.length ? "a letter on its own" : "the strategy gives no meanings";
}
