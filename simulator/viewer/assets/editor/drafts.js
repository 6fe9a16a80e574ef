// Keeps the work in the browser: for this tab through a reload, and for good while it is unsaved.
//
// Tabs share the storage, so no entry is ever overwritten: each change makes a new one, and removes
// those that it continues. A tab that still shows one of those stores it again.

import { readData, withStorage } from "reports/page.js";
import { isUnsaved } from "viewer/editor/history.js";

/** @import { Work } from "viewer/editor/history.js" */
/**
 * `board` is the one whose editor begins with this draft. Format 1 has it as the key, and no `time`.
 * @typedef {{key: string, work: Work & {board?: string}}} Entry
 */

const DRAFT_KEY = /^isnork draft [12] /;
/** Set for a moment, to tell the other tabs which species have been saved. */
const SAVED_KEY = "isnork saved";
// Every board's editor is written to one file by default, so the board itself names its drafts.
const BOARD = `isnork draft 1 ${hash(JSON.stringify([readData("name"), readData("species")]))}`;

/** The keys of the entries that this tab's work continues. @type {string[]} */
let held = [];

/**
 * @param {string} text
 * @returns {number}
 */
function hash(text) {
  return [...text].reduce((sum, letter) => (Math.imul(sum, 31) + (letter.codePointAt(0) ?? 0)) | 0, 0);
}

/**
 * @param {Work} work
 * @returns {string} the same for copies of one draft
 */
function content({ name, drafts }) {
  return JSON.stringify([name, drafts]);
}

/** @returns {Entry[]} newest first */
function entries() {
  const keys = withStorage(() => Object.keys(localStorage).filter((key) => DRAFT_KEY.test(key)).sort()) ?? [];
  const all = keys.map((key) => ({ key, work: withStorage(() => JSON.parse(localStorage.getItem(key) ?? "")) }));
  return all.filter(({ work }) => work).sort((a, b) => (b.work.time ?? 0) - (a.work.time ?? 0));
}

/**
 * @param {Work} work
 * @returns {string[]} the keys of its copies
 */
function copiesOf(work) {
  return entries().filter((entry) => content(entry.work) === content(work)).map(({ key }) => key);
}

/** @param {string[]} keys */
function remove(keys) {
  for (const key of keys) localStorage.removeItem(key);
}

/**
 * Puts the work in the place of the held entries, which stay if the browser refuses.
 * @param {Work} work
 * @param {string} board as in `Entry`
 * @returns {boolean} whether the browser took it
 */
function store(work, board) {
  /** @type {(some: Work) => true | undefined} */
  const write = (some) => withStorage(() => {
    const text = JSON.stringify({ ...some, board });
    const keys = isUnsaved(some) ? [`isnork draft 2 ${crypto.getRandomValues(new BigUint64Array(1))}`] : [];
    sessionStorage.setItem(BOARD, text);
    for (const key of keys) localStorage.setItem(key, text);
    remove(held);
    held = keys;
    return /** @type {const} */ (true);
  });
  // The board matters more than its history.
  return write(work) ?? write({ ...work, done: [], undone: [] }) ?? false;
}

/** @returns {Work | undefined} what was last done to this page's board, in this tab if any */
export function recall() {
  const own = withStorage(() => JSON.parse(sessionStorage.getItem(BOARD) ?? ""));
  return own ?? entries().find(({ key, work }) => (work.board ?? key) === BOARD)?.work;
}

/**
 * @param {Work} work that has just changed
 * @returns {boolean} whether the browser took it
 */
export function keep(work) {
  work.time = Date.now();
  return store(work, BOARD);
}

/**
 * Leaves unsaved work among the other drafts, and continues any draft of what takes its place.
 * @param {Work} work
 * @param {() => void} replace changes the whole board
 */
export function exchange(work, replace) {
  store({ ...work, done: [], undone: [] }, "");
  replace();
  held = copiesOf(work);
}

/**
 * Ends every draft of these species, in the other tabs too.
 * @param {string} saved as in `Work`
 */
export function announceSaved(saved) {
  withStorage(() => {
    localStorage.setItem(SAVED_KEY, saved);
    remove([SAVED_KEY]);
  });
  withStorage(() => remove(entries().filter(({ work }) => JSON.stringify(work.drafts) === saved).map(({ key }) => key)));
}

/**
 * Keeps the work stored, whatever other tabs do.
 * @param {Work} work
 * @param {(isKept: boolean) => void} changed called now, and whenever the drafts may have changed
 */
export function guard(work, changed) {
  /** @param {Event} [event] */
  const check = (event) => {
    if (event instanceof StorageEvent && event.key === SAVED_KEY && event.newValue === JSON.stringify(work.drafts)) {
      work.saved = event.newValue;
      return changed(store(work, BOARD));
    }
    if (!isUnsaved(work)) return changed(true);
    const copies = copiesOf(work);
    if (copies.length === 0) return changed(store(work, BOARD));
    if (!held.some((key) => copies.includes(key))) held = copies;
    changed(true);
  };
  // A tab that is asleep, or in the browser's history, hears nothing of the storage.
  for (const type of ["storage", "pageshow", "pagehide"]) addEventListener(type, check);
  // A reload must show this draft, and not a newer one from another tab.
  if (isUnsaved(work)) withStorage(() => sessionStorage.setItem(BOARD, JSON.stringify(work)));
  check();
}

/** @returns {{work: Work, discard: () => void}[]} unsaved work other than this tab's, newest first */
export function otherDrafts() {
  const seen = new Set();
  const distinct = entries().filter(({ key, work }) => !held.includes(key) && !seen.has(content(work)) && seen.add(content(work)));
  return distinct.map(({ work }) => ({ work, discard: () => remove(copiesOf(work)) }));
}
