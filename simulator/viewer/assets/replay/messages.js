// Groups the letters that the snorkelers pressed into messages, and describes what each means.

import {
  countUntil,
  firstWordMinute,
  formatCell,
  snorkelers,
  words,
} from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";
import { noteAt } from "viewer/replay/thoughts.js";

/** @import { Snorkeler, Word } from "viewer/replay/recording.js" */

/**
 * A word of the team's convention, or a single letter that is not part of any word.
 * @typedef {object} Message
 * @property {number} minute the minute of the message's last letter
 * @property {Snorkeler} sender
 * @property {string} letters
 * @property {Word} [word] the decoded word, if the message is a word
 * @property {string} ownMeaning the meaning that the sender gave with the last letter, or ""
 */

/** The number of minutes for which a finished word counts as just heard. */
const RECENT_MINUTES = 4;

const longestWordLength = words.reduce(
  (longest, word) => Math.max(longest, word.letters.length),
  1,
);

/** All the messages of the dive, in order of time. */
export const messages = collectMessages();

/** @returns {Message[]} */
function collectMessages() {
  /** @type {Message[]} */
  const collected = [];
  // Each snorkeler's letters, by minute. The letters of her words are blanked out below.
  const leftovers = snorkelers.map(({ letters }) => [...letters]);

  for (const word of words) {
    const { sender, minute, letters } = word;
    const end = minute + letters.length - 1;
    collected.push({ minute: end, sender, letters, word, ownMeaning: noteAt(sender, end).meaning });
    leftovers[sender.index].fill(" ", minute, minute + letters.length);
  }
  for (const sender of snorkelers) {
    for (const [minute, letter] of leftovers[sender.index].entries()) {
      if (letter !== " ") {
        const ownMeaning = noteAt(sender, minute).meaning;
        collected.push({ minute, sender, letters: letter, ownMeaning });
      }
    }
  }

  // The Letters panel reverses this list, so that it shows a minute's senders in increasing order.
  return collected.sort((a, b) => a.minute - b.minute || b.sender.index - a.sender.index);
}

/**
 * Returns the words whose last letter is pressed after minute `after`, up to minute `until`.
 * @param {number} after
 * @param {number} until
 * @returns {Word[]}
 */
function wordsEndingBetween(after, until) {
  const inRange = messages.slice(countUntil(messages, after), countUntil(messages, until));
  return inRange.map(({ word }) => word).filter((word) => word !== undefined);
}

/**
 * Returns the words that were finished in the last few minutes.
 * @returns {Word[]}
 */
export function wordsJustHeard() {
  return wordsEndingBetween(state.minute - RECENT_MINUTES, state.minute);
}

/**
 * Returns the words that have begun by the current minute, and are not yet finished.
 * @returns {Word[]}
 */
export function wordsBeingPressed() {
  const endingSoon = wordsEndingBetween(state.minute, state.minute + longestWordLength);
  return endingSoon.filter((word) => word.minute <= state.minute);
}

/**
 * Describes a message to the user, as in "Turtle #2 near (4, −3)".
 * @param {Message} message
 * @returns {string}
 */
export function meaning({ minute, word, ownMeaning }) {
  if (ownMeaning) {
    return ownMeaning;
  }
  if (word) {
    const creature = word.id === null ? word.species.name : `${word.species.name} #${word.id}`;
    const place = word.cell ? `near ${formatCell(word.cell)}` : "in sight";
    return `${creature} ${place}`;
  }
  if (minute < firstWordMinute) {
    return "tests whether the iSnork is muted";
  }
  return words.length > 0 ? "not part of any word" : "no meaning given";
}
