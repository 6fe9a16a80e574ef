// The letters as they are pressed, with what the team's convention makes of them.

import { byId, element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { countUntil, formatCell, formatClock, snorkelers, words } from "viewer/replay/recording.js";
import { state, watch } from "viewer/replay/state.js";

/** @import { Snorkeler, Word } from "viewer/replay/recording.js" */
/** @typedef {{minute: number, sender: Snorkeler, letters: string, word?: Word}} Message `minute` is its last letter's */

const MOST_MESSAGES = 24;
const ECHO_MINUTES = 4;

const longestWord = words.reduce((longest, { letters }) => Math.max(longest, letters.length), 1);
const messages = collectMessages();

/** @returns {Message[]} the words, and each letter that is part of none, in order of time */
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

/**
 * @param {Snorkeler} sender
 * @param {string} letters
 * @returns {HTMLElement[]}
 */
function spelling(sender, letters) {
  return [element("span", { class: "badge" }, String(sender.index)), element("code", {}, letters)];
}

/** @returns {HTMLElement[]} the words that are being pressed, as far as they have got */
function unfinishedWords() {
  const begun = wordsEnding(state.minute, state.minute + longestWord).filter(({ minute }) => minute <= state.minute);
  begun.sort((a, b) => a.sender.index - b.sender.index);
  return begun.map(({ sender, letters, minute }) => element("span", {}, ...spelling(sender, `${letters.slice(0, state.minute - minute + 1)}…`)));
}

/**
 * @param {Word} word
 * @returns {(Node | string)[]}
 */
function meaning({ kind, id, cell }) {
  const where = cell ? ` near ${formatCell(cell)}` : " in sight";
  return [glyphIcon(kind.glyph), kind.name, element("span", { class: "muted" }, id === null ? "" : ` #${id}`, where)];
}

/**
 * @param {Message} message
 * @returns {HTMLElement}
 */
function line({ minute, sender, letters, word }) {
  return element(
    "li",
    { class: sender === state.snorkeler ? "hers" : "" },
    element("time", {}, formatClock(minute)),
    ...spelling(sender, letters),
    word ? element("span", { class: "meaning" }, ...meaning(word)) : element("span", { class: "muted" }, words.length ? "not part of a whole word" : "no known meaning"),
  );
}

export function mountLetters() {
  const silence = element("li", { class: "muted" }, messages.length ? "No word so far." : "Nobody presses a letter in this dive.");
  watch(() => byId("pressing").replaceChildren(...unfinishedWords()));
  watch(() => {
    const sent = countUntil(messages, state.minute);
    const latest = messages.slice(Math.max(0, sent - MOST_MESSAGES), sent).reverse();
    byId("letters").replaceChildren(...(sent ? latest.map(line) : [silence]));
  }, "leisurely");
}
