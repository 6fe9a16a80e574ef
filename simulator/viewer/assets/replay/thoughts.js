// Unpacks what the snorkelers think: their notes, their marks and what they print. src/thoughts.rs
// writes the data, and describes its format.

import { readData } from "reports/page.js";
import { countUntil, snorkelers } from "viewer/replay/recording.js";
import { state } from "viewer/replay/state.js";

/** @import { Cell, Snorkeler } from "viewer/replay/recording.js" */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {Cell | null} goal the cell that she is heading for
 * @property {string} meaning the meaning of the letter that she presses
 */

/** @typedef {{cell: Cell, text: string}} Mark */

/**
 * The entries that a log has dropped from its middle, because the snorkeler said too much.
 * `position` is the number of entries before the gap.
 * @typedef {{position: number, count: number, firstMinute: number, lastMinute: number}} Gap
 */

/**
 * @template Item
 * @typedef {{entries: {minute: number, item: Item}[], gap: Gap | null}} Log
 */

/**
 * @template Item
 * @typedef {{entries: [minute: number, item: Item][], gap: Gap | null}} PackedLog
 */

/**
 * @typedef {object} Mind
 * @property {Log<Note>} notes each change of her note
 * @property {Log<Mark[]>} marks each change of her marks
 * @property {Log<string>} printed each line that she printed
 */

/**
 * @type {{
 *   texts: string[],
 *   snorkelers: {
 *     notes: PackedLog<[text: number, goal: Cell | null, meaning: number]>,
 *     marks: PackedLog<[x: number, y: number, text: number][]>,
 *     printed: PackedLog<number>,
 *   }[],
 * }}
 */
const packed = readData("thoughts");
const { texts } = packed;

/** @type {Note} */
const NO_NOTE = { text: "", goal: null, meaning: "" };

/**
 * @template Packed, Item
 * @param {PackedLog<Packed>} log
 * @param {(item: Packed) => Item} unpackItem
 * @returns {Log<Item>}
 */
function unpack({ entries, gap }, unpackItem) {
  return { entries: entries.map(([minute, item]) => ({ minute, item: unpackItem(item) })), gap };
}

/**
 * Each snorkeler's thoughts, by her index.
 * @type {Mind[]}
 */
export const minds = packed.snorkelers.map(({ notes, marks, printed }) => ({
  notes: unpack(notes, ([text, goal, meaning]) => ({
    text: texts[text],
    goal,
    meaning: texts[meaning],
  })),
  marks: unpack(marks, (list) =>
    list.map(([x, y, text]) => ({ cell: /** @type {Cell} */ ([x, y]), text: texts[text] })),
  ),
  printed: unpack(printed, (text) => texts[text]),
}));

/** Whether any snorkeler marks a cell in this dive. */
export const hasMarks = minds.some(({ marks }) => marks.entries.length > 0);

/**
 * Returns a log's latest item in a minute. There is none before the first entry, and none from the
 * start of the gap until the next entry.
 * @template Item
 * @param {Log<Item>} log
 * @param {number} minute
 * @returns {Item | undefined}
 */
function itemAt({ entries, gap }, minute) {
  const count = countUntil(entries, minute);
  const isInGap = gap !== null && count === gap.position && minute >= gap.firstMinute;
  return isInGap ? undefined : entries[count - 1]?.item;
}

/**
 * Returns the note that a snorkeler has in a minute. Without a note, the texts are empty.
 * @param {Snorkeler} snorkeler
 * @param {number} minute
 * @returns {Note}
 */
export function noteAt({ index }, minute) {
  return itemAt(minds[index].notes, minute) ?? NO_NOTE;
}

/**
 * Returns the marks that the map shows: those of the selected snorkeler, or else everyone's.
 * @returns {(Mark & {snorkeler: Snorkeler})[]}
 */
export function visibleMarks() {
  if (!hasMarks || !state.layers.Marks) {
    return [];
  }
  return (state.snorkeler ? [state.snorkeler] : snorkelers).flatMap((snorkeler) => {
    const marks = itemAt(minds[snorkeler.index].marks, state.minute) ?? [];
    return marks.map((mark) => ({ ...mark, snorkeler }));
  });
}
