// Keeps a backup of each saved board in the browser.
//
// Saving starts a download, and a page is never told whether the download was finished or
// cancelled. So the backup may be the only copy of the board.

import { withStorage } from "reports/page.js";

/** @import { SpeciesDraft } from "viewer/editor/board.js" */

/**
 * A copy of a board, taken when the user saved the board.
 * @typedef {object} Backup
 * @property {string} key the backup's key in `localStorage`
 * @property {string} name the file's name, without its extension
 * @property {SpeciesDraft[]} drafts the board's species
 * @property {number} time when the board was saved, in milliseconds since 1970
 */

/** The start of every backup's key. The number is the version of the stored format. */
const KEY_PREFIX = "isnork backup 1 ";
/**
 * The number of backups that are kept for each file name. Saving a board never evicts a backup
 * that has another name.
 */
const KEPT_PER_NAME = 3;

/**
 * Returns the backups that any tab has stored, newest first.
 * @returns {Backup[]}
 */
export function readBackups() {
  const keys = withStorage(() => Object.keys(localStorage)) ?? [];
  /** @type {Backup[]} */
  const backups = [];
  for (const key of keys.filter((candidate) => candidate.startsWith(KEY_PREFIX))) {
    const stored = withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""));
    if (Array.isArray(stored?.drafts)) {
      backups.push({ ...stored, key });
    }
  }
  return backups.sort((a, b) => b.time - a.time);
}

/**
 * Removes a backup from the browser's storage.
 * @param {Backup} backup
 */
export function discardBackup({ key }) {
  withStorage(() => localStorage.removeItem(key));
}

/**
 * Stores a backup of a board. Older backups with the same name are then removed if they are
 * identical to the new backup, or over the limit.
 * @param {string} name the file's name, without its extension
 * @param {SpeciesDraft[]} drafts
 * @returns {boolean} whether the browser stored the backup
 */
export function backUp(name, drafts) {
  const older = readBackups().filter((backup) => backup.name === name);
  const isStored = withStorage(() => {
    const key = `${KEY_PREFIX}${crypto.getRandomValues(new BigUint64Array(1))}`;
    localStorage.setItem(key, JSON.stringify({ name, drafts, time: Date.now() }));
    return true;
  });
  if (!isStored) {
    return false;
  }

  const speciesJson = JSON.stringify(drafts);
  const different = older.filter((backup) => JSON.stringify(backup.drafts) !== speciesJson);
  const kept = different.slice(0, KEPT_PER_NAME - 1);
  for (const backup of older) {
    if (!kept.includes(backup)) {
      discardBackup(backup);
    }
  }
  return true;
}
