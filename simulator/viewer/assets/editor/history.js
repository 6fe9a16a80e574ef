// The board with its changes, each of which can be undone and redone.

/** @import { Draft } from "viewer/editor/board.js" */

/**
 * At `index`, the species `before` give way to those `after`.
 * @typedef {object} Change
 * @property {string} what such as "removing Clam"
 * @property {number} index
 * @property {Draft[]} before
 * @property {Draft[]} after
 * @property {keyof Draft} [field] the only one that differs
 * @property {[before: string, after: string]} [names] of the file
 * @property {string} [saved] as in `Work`, of the board that is not on show; each passage swaps the two
 */

/**
 * Plain data, so that it can be stored.
 * @typedef {object} Work
 * @property {string} name of the file, as typed
 * @property {Draft[]} drafts
 * @property {string} saved the drafts as they were last saved or opened, in JSON
 * @property {Change[]} done
 * @property {Change[]} undone
 * @property {number} [time] of the last change, in milliseconds since 1970
 */

/**
 * @param {string} name
 * @param {Draft[]} drafts
 * @returns {Work}
 */
export function newWork(name, drafts) {
  return { name, drafts, saved: JSON.stringify(drafts), done: [], undone: [] };
}

/**
 * @param {Work} work
 * @returns {boolean}
 */
export function isUnsaved({ drafts, saved }) {
  return JSON.stringify(drafts) !== saved;
}

/**
 * @param {Work} work
 * @param {Change} change
 * @param {boolean} isForward
 */
function apply(work, change, isForward) {
  const { index, before, after, names, saved } = change;
  const [from, to] = isForward ? [before, after] : [after, before];
  work.drafts = work.drafts.toSpliced(index, from.length, ...to);
  if (names) work.name = names[Number(isForward)];
  if (saved) [work.saved, change.saved] = [saved, work.saved];
}

/**
 * @param {Work} work
 * @param {Change} change
 * @param {boolean} [continues] it is more typing in the field of the last change, and joins that
 */
export function perform(work, change, continues = false) {
  apply(work, change, true);
  const begun = continues ? work.done.pop() : undefined;
  work.done.push(begun ? { ...begun, after: change.after } : change);
  work.undone = [];
}

/**
 * Redoes a change, or undoes one, if there is one.
 * @param {Work} work
 * @param {boolean} isForward
 */
export function travel(work, isForward) {
  const [from, to] = isForward ? [work.undone, work.done] : [work.done, work.undone];
  const change = from.pop();
  if (!change) return;
  apply(work, change, isForward);
  to.push(change);
}
