// The Letters panel, which lists the messages that have been sent so far. Selecting a snorkeler or
// a species narrows the list.

import { byId, element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";
import { meaning, messages, wordsBeingPressed } from "viewer/replay/messages.js";
import { countUntil, formatClock } from "viewer/replay/recording.js";
import {
  includesSnorkeler,
  includesSpecies,
  redraw,
  setText,
  state,
  watch,
} from "viewer/replay/state.js";

/** @import { Message } from "viewer/replay/messages.js" */
/** @import { Snorkeler } from "viewer/replay/recording.js" */

const ROWS_PER_PAGE = 25;

const list = byId("letters");
const pager = new Pager(byId("letters-pager"), ROWS_PER_PAGE, redraw, list);
let shownTitle = "";

/** The settings of this panel that are kept in the URL. */
export const letterFields = { "letters-page": pager.field() };

/**
 * Creates the elements that show a sender's number and her letters.
 * @param {Snorkeler} sender
 * @param {string} letters
 * @returns {HTMLElement[]}
 */
function senderAndLetters(sender, letters) {
  return [element("span", { class: "badge" }, String(sender.index)), element("code", {}, letters)];
}

/**
 * Creates an element for each unfinished word, with the letters that have been pressed so far.
 * @returns {HTMLElement[]}
 */
function unfinishedWords() {
  const words = wordsBeingPressed().filter(
    ({ sender, species }) => includesSnorkeler(sender) && includesSpecies(species),
  );
  words.sort((a, b) => a.sender.index - b.sender.index);
  return words.map(({ sender, letters, minute }) => {
    const lettersSoFar = letters.slice(0, state.minute - minute + 1);
    return element("span", {}, ...senderAndLetters(sender, `${lettersSoFar}…`));
  });
}

/**
 * Creates the list item for a message, with its time, sender, letters and meaning.
 * @param {Message} message
 * @returns {HTMLElement}
 */
function messageItem(message) {
  const { minute, sender, letters, word, ownMeaning } = message;
  const time = element("time", {}, formatClock(minute));
  const explanation = word
    ? element("span", { class: "meaning" }, glyphIcon(word.species.glyph), meaning(message))
    : element("span", { class: ownMeaning ? "meaning" : "muted" }, meaning(message));
  return element("li", {}, time, ...senderAndLetters(sender, letters), explanation);
}

/**
 * Returns the panel's title, which names the selected snorkeler and species.
 * @returns {string}
 */
function panelTitle() {
  let title = "Letters";
  if (state.snorkeler) {
    title += ` from snorkeler ${state.snorkeler.index}`;
  }
  if (state.species) {
    title += ` about ${state.species.name}`;
  }
  return title;
}

/** Updates the list for the current minute and selection, with the newest message first. */
function refreshList() {
  // A new title means a new selection, whose list starts at its first page.
  const title = panelTitle();
  if (title !== shownTitle) {
    shownTitle = title;
    pager.reveal(0);
    list.scrollTop = 0;
    setText(byId("letters-title"), title);
  }

  const sent = messages.slice(0, countUntil(messages, state.minute));
  const selected = sent.filter(
    ({ sender, word }) => includesSnorkeler(sender) && includesSpecies(word?.species),
  );
  const items = pager.page(selected.reverse()).map(messageItem);
  if (items.length === 0) {
    const placeholder =
      messages.length > 0 ? "No letters so far." : "Nobody presses a letter in this dive.";
    items.push(element("li", { class: "muted" }, placeholder));
  }
  list.replaceChildren(...items);
}

/** Sets up the Letters panel. */
export function mountLetters() {
  watch(() => byId("pressing").replaceChildren(...unfinishedWords()));
  watch(refreshList, "throttled");
}
