// The letters as they are pressed, with what the team's convention makes of them.

import { byId, element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { countUntil, formatCell, formatClock, snorkelers, words } from "viewer/replay/recording.js";
import { state, watch } from "viewer/replay/state.js";

/** @import { Snorkeler, Word } from "viewer/replay/recording.js" */
/** @typedef {{minute: number, sender: Snorkeler, letters: string, word?: Word}} Message */

const MOST_MESSAGES = 24;
const ECHO_MINUTES = 6;

const messages = collectMessages();

/** @returns {Message[]} the words, and each letter that is part of none, in order of time */
function collectMessages() {
  const unread = snorkelers.map(({ letters }) => [...letters]);
  /** @type {Message[]} */
  const all = words.map((word) => ({ ...word, word }));
  for (const { sender, minute, letters } of words) unread[sender.index].fill(" ", minute, minute + letters.length);
  for (const sender of snorkelers) {
    unread[sender.index].forEach((letters, minute) => {
      if (letters !== " ") all.push({ minute, sender, letters });
    });
  }
  return all.sort((a, b) => a.minute - b.minute || b.sender.index - a.sender.index);
}

/**
 * @param {Message} message
 * @returns {boolean}
 */
function isComplete({ minute, letters }) {
  return minute + letters.length - 1 <= state.minute;
}

/** @returns {Word[]} */
export function wordsJustHeard() {
  const recent = messages.slice(countUntil(messages, state.minute - ECHO_MINUTES), countUntil(messages, state.minute));
  return recent.filter(isComplete).flatMap(({ word }) => word ?? []);
}

/**
 * @param {Message} message
 * @returns {(Node | string)[]}
 */
function meaning(message) {
  if (!isComplete(message)) return ["…"];
  if (!message.word) return [element("span", { class: "muted" }, "no known meaning")];
  const { kind, id, cell } = message.word;
  const where = cell ? ` near ${formatCell(cell)}` : " in sight";
  return [glyphIcon(kind.glyph), kind.name, element("span", { class: "muted" }, id === null ? "" : ` #${id}`, where)];
}

/**
 * @param {Message} message
 * @returns {HTMLElement}
 */
function line(message) {
  const { minute, sender, letters } = message;
  return element(
    "li",
    { class: sender === state.snorkeler ? "hers" : "" },
    element("time", {}, formatClock(minute)),
    element("span", { class: "badge" }, String(sender.index)),
    element("code", {}, letters.slice(0, state.minute - minute + 1)),
    element("span", { class: "meaning" }, ...meaning(message)),
  );
}

export function mountLetters() {
  const silence = element("li", { class: "muted" }, messages.length ? "None so far." : "Nobody presses a letter in this dive.");
  watch(() => {
    const sent = countUntil(messages, state.minute);
    const latest = messages.slice(Math.max(0, sent - MOST_MESSAGES), sent).reverse();
    byId("letters").replaceChildren(...(sent ? latest.map(line) : [silence]));
  });
}
