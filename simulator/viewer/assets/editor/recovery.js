// The two lists from which the user can recover a board: unsaved drafts, and backups of saved
// boards.

import { actionButton, byId, element } from "reports/page.js";
import { discardBackup, readBackups } from "viewer/editor/backups.js";
import { discardDraft, otherDrafts } from "viewer/editor/drafts.js";
import { historyOfBoard } from "viewer/editor/history.js";

/** @import { SpeciesDraft } from "viewer/editor/board.js" */
/** @import { History } from "viewer/editor/history.js" */

/**
 * A board that is about to replace the board in the editor.
 * @typedef {object} IncomingBoard
 * @property {string} name the file's name, without its extension
 * @property {SpeciesDraft[]} drafts the board's species
 * @property {string} source tells the user where the board comes from, such as "the draft of reef"
 * @property {string} [saved] the board's `Work.saved`. Without it, the board counts as saved.
 * @property {History} [history] the board's own edits, if it is a draft
 */

/**
 * Formats a date and time in the user's locale.
 * @param {number} time in milliseconds since 1970
 * @returns {string}
 */
function formatTime(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
}

/**
 * Creates a list item with an Open button and a Discard button. Both actions rebuild the list, so
 * they move the focus to a button outside the list.
 * @param {object} item
 * @param {string} item.description
 * @param {() => void} item.open
 * @param {string} item.discardQuestion the question that the user must confirm before `discard`
 * @param {() => void} item.discard
 * @returns {HTMLElement}
 */
function listItem({ description, open, discardQuestion, discard }) {
  const openButton = actionButton("Open", () => {
    open();
    byId("open").focus();
  });
  const discardButton = actionButton("Discard", () => {
    if (!confirm(discardQuestion)) {
      return;
    }
    discard();
    byId("open").focus();
  });
  return element("li", {}, element("span", {}, description), openButton, discardButton);
}

/**
 * Rebuilds the list of backups.
 * @param {(board: IncomingBoard) => void} openBoard is called when the user opens a backup
 * @param {() => void} onDiscard is called after the user has discarded a backup
 */
export function listBackups(openBoard, onDiscard) {
  const items = readBackups().map((backup) => {
    const { name, drafts, time } = backup;
    return listItem({
      description: `Backup of ${name}, with ${drafts.length} species, from ${formatTime(time)}`,
      open: () => openBoard({ name, drafts, source: `the backup of ${name}` }),
      discardQuestion: `Discard this backup of ${name}? Check first that its download arrived.`,
      discard() {
        discardBackup(backup);
        listBackups(openBoard, onDiscard);
        onDiscard();
      },
    });
  });
  byId("backups").replaceChildren(...items);
}

/**
 * Rebuilds the list of the unsaved drafts that this tab is not showing.
 * @param {(board: IncomingBoard) => void} openBoard is called when the user opens a draft
 */
export function listOtherDrafts(openBoard) {
  const items = otherDrafts().map((work) => {
    const { name, drafts, saved, time } = work;
    const when = time ? `, from ${formatTime(time)}` : "";
    return listItem({
      description: `Unsaved draft of ${name}, with ${drafts.length} species${when}`,
      open() {
        const history = historyOfBoard(work);
        openBoard({ name, drafts, source: `the draft of ${name}`, saved, history });
      },
      discardQuestion: `Discard the unsaved draft of ${name}?`,
      discard() {
        discardDraft(work);
        listOtherDrafts(openBoard);
      },
    });
  });
  byId("other-drafts").replaceChildren(...items);
}
