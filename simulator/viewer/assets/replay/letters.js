// The panel of letters: every message so far, of the team or of the chosen snorkeler and species.

import { byId, element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { meaning, messages, wordsBeingPressed } from "viewer/replay/messages.js";
import { countUntil, formatClock } from "viewer/replay/recording.js";
import { setText, state, touch, watch } from "viewer/replay/state.js";

/** @import { Message } from "viewer/replay/messages.js" */
/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

const ROWS = 25;

const list = byId("letters");
const pager = new Pager(byId("letters-pager"), ROWS, touch, list);
let subject = "";

export const letterFields = { "letters-page": pager.field() };

/**
 * @param {Snorkeler} sender
 * @param {Species | undefined} kind
 * @returns {boolean}
 */
function isWanted(sender, kind) {
  return sender === (state.snorkeler ?? sender) && kind === (state.species ?? kind);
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
  const begun = wordsBeingPressed().filter(({ sender, kind }) => isWanted(sender, kind));
  begun.sort((a, b) => a.sender.index - b.sender.index);
  return begun.map(({ sender, letters, minute }) => element("span", {}, ...spelling(sender, `${letters.slice(0, state.minute - minute + 1)}…`)));
}

/**
 * @param {Message} message
 * @returns {HTMLElement}
 */
function line(message) {
  const { minute, sender, letters, word } = message;
  const gloss = element("span", { class: word ? "meaning" : "muted" }, word ? glyphIcon(word.kind.glyph) : "", meaning(message));
  return element("li", {}, element("time", {}, formatClock(minute)), ...spelling(sender, letters), gloss);
}

function refresh() {
  const { snorkeler, species } = state;
  const title = `Letters${snorkeler ? ` from snorkeler ${snorkeler.index}` : ""}${species ? ` about ${species.name}` : ""}`;
  if (title !== subject) {
    subject = title;
    pager.reveal(0);
    list.scrollTop = 0;
    setText(byId("letters-title"), title);
  }
  const sent = messages.slice(0, countUntil(messages, state.minute)).filter(({ sender, word }) => isWanted(sender, word?.kind));
  const lines = pager.page(sent.reverse()).map(line);
  const silence = messages.length ? "No word so far." : "Nobody presses a letter in this dive.";
  list.replaceChildren(...(lines.length ? lines : [element("li", { class: "muted" }, silence)]));
}

export function mountLetters() {
  watch(() => byId("pressing").replaceChildren(...unfinishedWords()));
  watch(refresh, "leisurely");
}
