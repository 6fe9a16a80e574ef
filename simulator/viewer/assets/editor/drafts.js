// Stores the user's work in the browser, so that closing or reloading a tab loses nothing.
//
// The work is stored in two places. `sessionStorage` restores this tab's work after a reload.
// `localStorage` holds unsaved work, called a draft, until the user saves or discards it.
//
// All tabs share `localStorage`, so an entry there is never overwritten. Each change writes a new
// entry under a random key, and then removes the entries that the new entry supersedes. If another
// tab still shows a draft whose entry was removed, that tab stores its draft again.

import { readData, withStorage } from "reports/page.js";
import { isUnsaved } from "viewer/editor/history.js";

/** @import { Work } from "viewer/editor/history.js" */

/**
 * A draft in `localStorage`.
 *
 * In format 2, `work.board` is the `BOARD_ID` of the editor that opens with this draft. The id is
 * empty if no editor should. In format 1, the key itself is the `BOARD_ID`, and the work has
 * neither `board` nor `time`.
 * @typedef {object} StoredDraft
 * @property {string} key
 * @property {Work & {board?: string}} work
 */

/** Matches the key of a draft. The digit is the version of the stored format. */
const DRAFT_KEY = /^isnork draft [12] /;
/** A key that is set and removed at once, to tell the other tabs which board has been saved. */
const SAVED_KEY = "isnork saved";
/**
 * Identifies the board that this page starts from. The page's path cannot do that, because every
 * board's editor is written to the same file by default. Stored drafts contain this id, so its
 * formula must not change.
 */
const BOARD_ID = `isnork draft 1 ${hash(JSON.stringify([readData("name"), readData("species")]))}`;

/**
 * The keys of the stored drafts that this tab's next change will supersede.
 * @type {string[]}
 */
let ownKeys = [];

/**
 * Returns a polynomial hash of a string, as a signed 32-bit integer.
 * @param {string} text
 * @returns {number}
 */
function hash(text) {
  let sum = 0;
  for (const character of text) {
    sum = (Math.imul(sum, 31) + (character.codePointAt(0) ?? 0)) | 0;
  }
  return sum;
}

/**
 * Returns a string that is equal for two drafts with the same file name and the same species.
 * @param {Work} work
 * @returns {string}
 */
function fingerprint({ name, drafts }) {
  return JSON.stringify([name, drafts]);
}

/**
 * Returns every draft in `localStorage` that can be parsed, newest first.
 * @returns {StoredDraft[]}
 */
function readStoredDrafts() {
  const allKeys = withStorage(() => Object.keys(localStorage)) ?? [];
  // Sorting the keys gives a stable order to the drafts that have no time.
  const draftKeys = allKeys.filter((key) => DRAFT_KEY.test(key)).sort();

  /** @type {StoredDraft[]} */
  const stored = [];
  for (const key of draftKeys) {
    const work = withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""));
    if (work) {
      stored.push({ key, work });
    }
  }
  return stored.sort((a, b) => (b.work.time ?? 0) - (a.work.time ?? 0));
}

/**
 * Returns the keys of the stored drafts that have the same file name and species as `work`.
 * @param {Work} work
 * @returns {string[]}
 */
function keysOfCopies(work) {
  const wanted = fingerprint(work);
  const copies = readStoredDrafts().filter((stored) => fingerprint(stored.work) === wanted);
  return copies.map(({ key }) => key);
}

/** @param {string[]} keys */
function removeKeys(keys) {
  for (const key of keys) {
    localStorage.removeItem(key);
  }
}

/**
 * Writes the work to storage, in place of this tab's earlier drafts. If the browser refuses the
 * write, the earlier drafts remain.
 * @param {Work} work
 * @param {string} boardId see `StoredDraft`
 * @returns {boolean} whether the browser stored the work
 */
function write(work, boardId) {
  const isStored = withStorage(() => {
    const json = JSON.stringify({ ...work, board: boardId });
    sessionStorage.setItem(BOARD_ID, json);

    const newKeys = [];
    if (isUnsaved(work)) {
      const key = `isnork draft 2 ${crypto.getRandomValues(new BigUint64Array(1))}`;
      localStorage.setItem(key, json);
      newKeys.push(key);
    }
    removeKeys(ownKeys);
    ownKeys = newKeys;
    return true;
  });
  return isStored ?? false;
}

/**
 * Returns a copy of the work with an empty undo history.
 * @param {Work} work
 * @returns {Work}
 */
function withoutHistory(work) {
  return { ...work, done: [], undone: [] };
}

/**
 * Stores the work. If the storage has no room for the undo history, only the board is stored.
 * @param {Work} work
 * @param {string} [boardId] see `StoredDraft`
 * @returns {boolean} whether the browser stored the board
 */
function store(work, boardId = BOARD_ID) {
  return write(work, boardId) || write(withoutHistory(work), boardId);
}

/**
 * Returns the work that this page should open with, if any is stored. This tab's own work comes
 * first, and then the newest draft that started from the same board.
 * @returns {Work | undefined}
 */
export function restoreWork() {
  const ownWork = withStorage(() => JSON.parse(sessionStorage.getItem(BOARD_ID) ?? ""));
  if (ownWork) {
    return ownWork;
  }
  return readStoredDrafts().find(({ key, work }) => (work.board ?? key) === BOARD_ID)?.work;
}

/**
 * Stores work that has just changed, with the time of the change.
 * @param {Work} work
 * @returns {boolean} whether the browser stored the work
 */
export function storeChangedWork(work) {
  work.time = Date.now();
  return store(work);
}

/**
 * Calls `replaceBoard` without losing unsaved work, which stays in storage as a separate draft. If
 * the new board is itself a stored draft, this tab takes that draft over.
 * @param {Work} work
 * @param {Work} draft what is kept of the board that is replaced
 * @param {() => void} replaceBoard replaces the whole board in `work`
 */
export function switchBoard(work, draft, replaceBoard) {
  store(draft, "");
  replaceBoard();
  ownKeys = keysOfCopies(work);
}

/**
 * Tells the other tabs that a board has been saved, and removes every draft of that board.
 * @param {string} speciesJson the species that were saved, in JSON
 */
export function announceSaved(speciesJson) {
  withStorage(() => {
    localStorage.setItem(SAVED_KEY, speciesJson);
    localStorage.removeItem(SAVED_KEY);
  });
  withStorage(() => {
    const saved = readStoredDrafts().filter(
      ({ work }) => JSON.stringify(work.drafts) === speciesJson,
    );
    removeKeys(saved.map(({ key }) => key));
  });
}

/**
 * Brings this tab's work and the storage into agreement, after another tab may have changed the
 * storage.
 * @param {Work} work
 * @param {Event} [event] the event that prompted the check
 * @returns {boolean} false if the work needed storing, and the browser refused
 */
function synchronize(work, event) {
  const speciesJson = JSON.stringify(work.drafts);
  const wasSavedInOtherTab =
    event instanceof StorageEvent && event.key === SAVED_KEY && event.newValue === speciesJson;
  if (wasSavedInOtherTab) {
    work.saved = speciesJson;
    return store(work);
  }
  if (!isUnsaved(work)) {
    return true;
  }

  const copies = keysOfCopies(work);
  if (copies.length === 0) {
    return store(work);
  }
  if (!ownKeys.some((key) => copies.includes(key))) {
    ownKeys = copies;
  }
  return true;
}

/**
 * Keeps this tab's work in storage, even when another tab removes its draft.
 * @param {Work} work
 * @param {(isStored: boolean) => void} onChange is called at once, and again whenever the stored
 *   drafts may have changed
 */
export function keepStored(work, onChange) {
  // A tab that is asleep or in the back/forward cache gets no `storage` events. So it also checks
  // when it is shown or hidden.
  for (const type of ["storage", "pageshow", "pagehide"]) {
    addEventListener(type, (event) => onChange(synchronize(work, event)));
  }
  // A reload must show this draft, and not a newer draft from another tab.
  if (isUnsaved(work)) {
    withStorage(() => sessionStorage.setItem(BOARD_ID, JSON.stringify(work)));
  }
  onChange(synchronize(work));
}

/**
 * Returns the stored drafts other than this tab's, newest first and without duplicates.
 * @returns {Work[]}
 */
export function otherDrafts() {
  const fingerprints = new Set();
  const others = [];
  for (const { key, work } of readStoredDrafts()) {
    if (ownKeys.includes(key) || fingerprints.has(fingerprint(work))) {
      continue;
    }
    fingerprints.add(fingerprint(work));
    others.push(work);
  }
  return others;
}

/**
 * Removes every stored copy of a draft.
 * @param {Work} work
 */
export function discardDraft(work) {
  removeKeys(keysOfCopies(work));
}
