// The board that is being edited, with its undo and redo history.
//
// The browser stores `Work` and `Change` as JSON, so their property names must not change.

/** @import { SpeciesDraft } from "viewer/editor/board.js" */

/**
 * One edit that can be undone. It replaces a run of species with another run.
 * @typedef {object} Change
 * @property {string} what describes the edit to the user, such as "removing Clam"
 * @property {number} index the position on the board of the first species that is replaced
 * @property {SpeciesDraft[]} before the species that the edit removes
 * @property {SpeciesDraft[]} after the species that the edit inserts
 * @property {keyof SpeciesDraft} [field] the edited field, if the edit changes only one field
 * @property {[before: string, after: string]} [names] the file's old and new names, if the edit
 *   replaces the whole board
 * @property {string} [saved] if the edit replaces the whole board, the `Work.saved` of the board
 *   that is not being shown. Each undo or redo swaps this value with `Work.saved`.
 * @property {number} [inherited] if the edit opens a draft, the number of the draft's own edits,
 *   which follow this edit in the history. `after` is then the board from before those edits.
 */

/**
 * Everything that the editor needs to restore a session.
 * @typedef {object} Work
 * @property {string} name the file's name, as the user typed it
 * @property {SpeciesDraft[]} drafts the board's species
 * @property {string} saved the species as they were last saved or opened, in JSON
 * @property {Change[]} done the undo stack
 * @property {Change[]} undone the redo stack
 * @property {number} [time] when the work last changed, in milliseconds since 1970
 */

/** @typedef {Pick<Work, "done" | "undone">} History */
/** @typedef {"undo" | "redo"} Direction */

/**
 * Creates the work for a board that has no changes yet.
 * @param {string} name
 * @param {SpeciesDraft[]} drafts
 * @returns {Work}
 */
export function newWork(name, drafts) {
  return { name, drafts, saved: JSON.stringify(drafts), done: [], undone: [] };
}

/**
 * Returns whether the species have changed since the board was last saved or opened.
 * @param {Work} work
 * @returns {boolean}
 */
export function isUnsaved({ drafts, saved }) {
  return JSON.stringify(drafts) !== saved;
}

/**
 * Applies a change to the board, or reverses the change. The history is not touched.
 * @param {Work} work
 * @param {Change} change
 * @param {Direction} direction
 */
function apply(work, change, direction) {
  const { index, before, after, names, saved } = change;
  const [removed, inserted] = direction === "redo" ? [before, after] : [after, before];
  work.drafts = work.drafts.toSpliced(index, removed.length, ...inserted);

  if (names) {
    const [oldName, newName] = names;
    work.name = direction === "redo" ? newName : oldName;
  }
  if (saved) {
    change.saved = work.saved;
    work.saved = saved;
  }
}

/**
 * Applies a new change, and pushes it on the undo stack.
 * @param {Work} work
 * @param {Change} change
 * @param {{merge?: boolean}} [options] with `merge`, the change joins the previous change, so that
 *   one undo takes back a whole run of typing
 */
export function perform(work, change, { merge = false } = {}) {
  apply(work, change, "redo");
  const previous = merge ? work.done.pop() : undefined;
  work.done.push(previous ? { ...previous, after: change.after } : change);
  work.undone = [];
}

/**
 * Undoes or redoes one change. It does nothing if there is no change in that direction.
 * @param {Work} work
 * @param {Direction} direction
 */
export function stepHistory(work, direction) {
  const [source, target] =
    direction === "redo" ? [work.undone, work.done] : [work.done, work.undone];
  const change = source.pop();
  if (!change) {
    return;
  }
  apply(work, change, direction);
  target.push(change);
}

/**
 * Returns the part of the history that belongs to the current board. That part ends, in each
 * direction, at a change that replaces the whole board.
 * @param {History} history
 * @returns {History}
 */
export function historyOfBoard({ done, undone }) {
  /** @param {Change[]} stack */
  const ownPart = (stack) => stack.slice(stack.findLastIndex((change) => change.names) + 1);
  return { done: ownPart(done), undone: ownPart(undone) };
}

/**
 * Performs a change that opens a board, and adds the board's own history to the work. Undo then
 * takes back the board's edits one by one, and after them the opening.
 * @param {Work} work
 * @param {Change} opening its `after` is the board with all the edits in `history.done`
 * @param {History} history
 */
export function performOpening(work, opening, { done, undone }) {
  const original = newWork("", opening.after);
  for (const change of done.toReversed()) {
    apply(original, change, "undo");
  }
  perform(work, { ...opening, after: original.drafts, inherited: done.length });
  work.drafts = opening.after;
  work.done.push(...done);
  work.undone = [...undone];
}

/**
 * Returns the current board with its own history, to be kept as a draft when another board takes
 * its place.
 * @param {Work} work
 * @param {number} redoCount how many undone edits the draft gets back
 * @returns {Work}
 */
export function asDraft(work, redoCount) {
  const draft = { ...work, ...historyOfBoard(work) };
  for (let step = 0; step < redoCount; step++) {
    stepHistory(draft, "redo");
  }
  return draft;
}
