// Keeps a backup of each saved board in the browser.
//
// Saving starts a download, and a page is never told whether the download was finished or cancelled.
// So the backup may be the only copy of the board.

import { withStorage } from "reports/page.js";

/** @import { Draft } from "viewer/editor/board.js" */
/**
 * @typedef {object} Backup
 * @property {string} key its key in the browser's storage
 * @property {string} name the file's name, without its extension
 * @property {Draft[]} drafts the board's species
 * @property {number} time when the board was saved, in milliseconds since 1970
 */

/** The start of every backup's key. The number is the version of the stored format. */
const KEY_PREFIX = "isnork backup 1 ";
/** How many backups are kept for each file name. Saving one board never evicts those of another name. */
const KEPT_PER_NAME = 3;

/** @returns {Backup[]} the backups from all tabs, newest first */
export function backups() {
  const keys = withStorage(() => Object.keys(localStorage)) ?? [];
  /** @type {Backup[]} */
  const found = [];
  for (const key of keys.filter((candidate) => candidate.startsWith(KEY_PREFIX))) {
    const stored = withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""));
    if (Array.isArray(stored?.drafts)) found.push({ ...stored, key });
  }
  return found.sort((a, b) => b.time - a.time);
}

/** @param {Backup} backup */
export function discardBackup({ key }) {
  withStorage(() => localStorage.removeItem(key));
}

/**
 * Stores a backup, and then removes the older ones of that name that are identical or over the limit.
 * @param {string} name the file's name, without its extension
 * @param {Draft[]} drafts
 * @returns {boolean} whether the browser stored the backup
 */
export function backUp(name, drafts) {
  const older = backups().filter((backup) => backup.name === name);
  const isStored = withStorage(() => {
    const key = `${KEY_PREFIX}${crypto.getRandomValues(new BigUint64Array(1))}`;
    localStorage.setItem(key, JSON.stringify({ name, drafts, time: Date.now() }));
    return true;
  });
  if (!isStored) return false;

  const different = older.filter((backup) => JSON.stringify(backup.drafts) !== JSON.stringify(drafts));
  const kept = different.slice(0, KEPT_PER_NAME - 1);
  for (const backup of older) {
    if (!kept.includes(backup)) discardBackup(backup);
  }
  return true;
}
