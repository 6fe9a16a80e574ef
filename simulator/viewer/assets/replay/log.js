// The Log panel, which lists the selected snorkeler's notes, letters and printed lines by minute.
// Choosing a line moves the replay to its minute.

import { byId, element, formatNumber } from "reports/page.js";
import { meaning, messages } from "viewer/replay/messages.js";
import { countUntil, formatClock } from "viewer/replay/recording.js";
import { setText, state, watch } from "viewer/replay/state.js";
import { minds } from "viewer/replay/thoughts.js";

/** @import { Snorkeler } from "viewer/replay/recording.js" */
/** @import { Gap, Log, Note } from "viewer/replay/thoughts.js" */

/**
 * One line of the log. Its `kind` is also its CSS class.
 * @typedef {{minute: number, kind: "printed" | "note" | "pressed" | "gap", text: string}} Line
 */

/**
 * All the lines of one minute.
 * @typedef {{minute: number, item: HTMLElement, button: HTMLElement}} Row
 */

/**
 * The minutes that the longest step takes. Many players send no note in the middle of a step, so a
 * note that comes back within this time is not listed again.
 */
const LONGEST_STEP_MINUTES = 3;
/** @type {Record<string, number>} */
const ROW_STEPS = { ArrowUp: -1, ArrowDown: 1 };

const list = byId("log");
/** @type {Snorkeler | null} */
let shownSnorkeler = null;
/** @type {Row[]} */
let rows = [];
/** The number of rows up to the current minute, or -1 if the rows have not been styled yet. */
let pastRows = -1;

/**
 * Returns the line that stands for what a log has dropped, or no line if it has dropped nothing.
 * @param {Gap | null} gap
 * @param {string} what the name of the log's entries
 * @returns {Line[]}
 */
function gapLines(gap, what) {
  if (!gap) {
    return [];
  }
  const text =
    `Too much to keep. Left out from here to ${formatClock(gap.lastMinute)}: ` +
    `${what} (${formatNumber(gap.count)}).`;
  return [{ minute: gap.firstMinute, kind: "gap", text }];
}

/**
 * @param {Log<string>} printed
 * @returns {Line[]}
 */
function printedLines({ entries, gap }) {
  /** @type {Line[]} */
  const lines = entries.map(({ minute, item }) => ({ minute, kind: "printed", text: item }));
  return lines.toSpliced(gap?.position ?? 0, 0, ...gapLines(gap, "printed lines"));
}

/**
 * Returns a line for each minute in which the text of the note changes.
 * @param {Log<Note>} notes
 * @returns {Line[]}
 */
function noteLines({ entries, gap }) {
  const lines = gapLines(gap, "notes");
  let previous = { text: "", endMinute: 0 };
  for (const [index, { minute, item }] of entries.entries()) {
    if (item.text === "") {
      continue;
    }
    if (item.text !== previous.text || minute - previous.endMinute >= LONGEST_STEP_MINUTES) {
      lines.push({ minute, kind: "note", text: item.text });
    }
    const isBeforeGap = index + 1 === gap?.position;
    const endMinute = isBeforeGap ? gap.firstMinute : entries[index + 1]?.minute;
    previous = { text: item.text, endMinute };
  }
  return lines;
}

/**
 * @param {Snorkeler} snorkeler
 * @returns {Line[]}
 */
function letterLines(snorkeler) {
  return messages
    .filter(({ sender }) => sender === snorkeler)
    .map((message) => ({
      minute: message.minute,
      kind: "pressed",
      text: `Presses ${message.letters}: ${meaning(message)}`,
    }));
}

/**
 * Creates a row for each minute in which the log of a snorkeler has any lines.
 * @param {Snorkeler} snorkeler
 * @param {(minute: number) => void} seek moves the replay to a minute
 * @returns {Row[]}
 */
function createRows(snorkeler, seek) {
  const { notes, marks, printed } = minds[snorkeler.index];
  const lines = [
    ...printedLines(printed),
    ...noteLines(notes),
    ...letterLines(snorkeler),
    ...gapLines(marks.gap, "changes of her marks"),
  ];
  // The sort is stable, so the lines of one minute keep their order.
  lines.sort((a, b) => a.minute - b.minute);

  /** @type {Row[]} */
  const created = [];
  for (const { minute, kind, text } of lines) {
    if (created.at(-1)?.minute !== minute) {
      const attributes = { type: "button", tabindex: -1, title: `Go to minute ${minute}` };
      const button = element("button", attributes, formatClock(minute));
      const item = element("li", {}, button, element("div"));
      item.addEventListener("click", () => seek(minute));
      created.push({ minute, item, button });
    }
    created.at(-1)?.item.lastElementChild?.append(element("p", { class: kind }, text));
  }
  return created;
}

/**
 * Scrolls the list, and nothing around it, until a row is in view.
 * @param {HTMLElement} item
 */
function reveal({ offsetTop, offsetHeight }) {
  const { scrollTop, clientHeight } = list;
  const isInView = offsetTop >= scrollTop && offsetTop + offsetHeight <= scrollTop + clientHeight;
  if (!isInView) {
    list.scrollTop = offsetTop - Math.max(0, (clientHeight - offsetHeight) / 2);
  }
}

/** Highlights the latest row up to the current minute, and fades the rows that are yet to come. */
function followMinute() {
  const count = countUntil(rows, state.minute);
  if (count === pastRows || rows.length === 0) {
    return;
  }
  pastRows = count;

  // The whole list is a single stop for the Tab key.
  const nearest = rows[Math.max(0, count - 1)];
  for (const [index, row] of rows.entries()) {
    row.item.classList.toggle("future", index >= count);
    row.item.ariaCurrent = index === count - 1 ? "time" : null;
    row.button.tabIndex = row === nearest ? 0 : -1;
  }
  // A click on a row must not move that row from under the pointer.
  if (!nearest.item.matches(":hover")) {
    reveal(nearest.item);
  }
}

/**
 * Sets up the Log panel, which is shown only while a snorkeler is selected.
 * @param {(minute: number) => void} seek moves the replay to a minute
 */
export function mountLog(seek) {
  watch(() => {
    if (state.snorkeler !== shownSnorkeler) {
      shownSnorkeler = state.snorkeler;
      rows = shownSnorkeler ? createRows(shownSnorkeler, seek) : [];
      pastRows = -1;
      list.replaceChildren(...rows.map(({ item }) => item));
      byId("log-panel").hidden = !shownSnorkeler;
      byId("empty-log").hidden = rows.length > 0;
      setText(byId("log-title"), `Log of snorkeler ${shownSnorkeler?.index ?? ""}`);
    }
    followMinute();
  });

  // ↑ and ↓ go to the previous and the next row.
  list.addEventListener("keydown", (event) => {
    const focused = rows.findIndex(({ button }) => button === event.target);
    const row = rows[focused + ROW_STEPS[event.key]];
    if (row) {
      event.preventDefault();
      row.button.focus();
      seek(row.minute);
    }
  });
}
