// Keeps the work in the browser: for this tab through a reload, and for good while it is unsaved.

import { readData, withStorage } from "reports/page.js";
import { isUnsaved } from "viewer/editor/history.js";

/** @import { Work } from "viewer/editor/history.js" */

const PREFIX = "isnork draft 1 ";
// Every board's editor is written to one file by default, so the key comes from the board.
const ownKey = keyOf([readData("name"), readData("species")]);

/**
 * @param {unknown} value
 * @returns {string}
 */
function keyOf(value) {
  return PREFIX + [...JSON.stringify(value)].reduce((hash, letter) => (Math.imul(hash, 31) + (letter.codePointAt(0) ?? 0)) | 0, 0);
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @returns {Work | null}
 */
function read(storage, key) {
  return JSON.parse(storage.getItem(key) ?? "null");
}

/** @returns {Work | null | undefined} what was last done to this page's board, in this tab if any */
export function recall() {
  return withStorage(() => read(sessionStorage, ownKey) ?? read(localStorage, ownKey));
}

/**
 * @param {Work} work
 * @returns {boolean} whether the browser took it
 */
export function keep(work) {
  /** @type {(some: Work) => true | undefined} */
  const write = (some) => withStorage(() => {
    const text = JSON.stringify(some);
    sessionStorage.setItem(ownKey, text);
    if (isUnsaved(some)) localStorage.setItem(ownKey, text);
    else localStorage.removeItem(ownKey);
    return /** @type {const} */ (true);
  });
  // The board matters more than its history.
  return write(work) ?? write({ ...work, done: [], undone: [] }) ?? false;
}

/** @param {Work} work if it is unsaved, it joins the other drafts */
export function shelve(work) {
  if (isUnsaved(work)) withStorage(() => localStorage.setItem(keyOf(work.drafts), JSON.stringify({ ...work, done: [], undone: [] })));
}

/** @returns {{work: Work, discard: () => void}[]} unsaved work that was shelved, or began from another board */
export function otherDrafts() {
  const find = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== ownKey).sort().flatMap((key) => {
    const work = read(localStorage, key);
    return work ? { work, discard: () => localStorage.removeItem(key) } : [];
  });
  return withStorage(find) ?? [];
}
