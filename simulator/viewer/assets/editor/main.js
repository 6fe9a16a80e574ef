// The entry point of the board editor. It owns the board that is being edited, and connects the
// page's controls to the other modules.

import { actionButton, byId, element, formatNumber, notify, readData } from "reports/page.js";
import { backUp, readBackups } from "viewer/editor/backups.js";
import { checkBoard, rules } from "viewer/editor/board.js";
import {
  announceSaved,
  keepStored,
  restoreWork,
  storeChangedWork,
  switchBoard,
} from "viewer/editor/drafts.js";
import { fromToml, safeName, toToml, withoutExtension } from "viewer/editor/file.js";
import {
  asDraft,
  isUnsaved,
  newWork,
  perform,
  performOpening,
  stepHistory,
} from "viewer/editor/history.js";
import { showPreview } from "viewer/editor/preview.js";
import { listBackups, listOtherDrafts } from "viewer/editor/recovery.js";
import { LABELS, Row } from "viewer/editor/rows.js";
import { assignGlyphs } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";

/** @import { Problem, SpeciesDraft } from "viewer/editor/board.js" */
/** @import { Change, Direction } from "viewer/editor/history.js" */
/** @import { IncomingBoard } from "viewer/editor/recovery.js" */

/**
 * A download that this tab has started.
 * @typedef {object} Download
 * @property {string} file the file's name, with its extension
 * @property {string} speciesJson the species in the file, in JSON
 */

const ROWS_PER_PAGE = 25;
const NO_HISTORY = { done: [], undone: [] };

const work = restoreWork() ?? newWork(readData("name"), readData("species"));
const fileNameInput = /** @type {HTMLInputElement} */ (byId("file-name"));
const fileChooser = /** @type {HTMLInputElement} */ (byId("file"));
const pager = new Pager(byId("pager"), ROWS_PER_PAGE, rebuildRows, byId("rows"));

/**
 * The rows on the current page of the table.
 * @type {Row[]}
 */
let rows = [];
/** Whether the last change was typed in the field that still has the focus. */
let isTyping = false;
/** Whether the browser has stored the latest state of the work. */
let isStored = true;
/** @type {Download | undefined} */
let lastDownload;

// Showing the board

/**
 * Returns a species' name for use in a message.
 * @param {SpeciesDraft} draft
 * @returns {string}
 */
function nameOf({ name }) {
  return name.trim() || "a species without a name";
}

/** Creates new rows for the current page of the table, and then refreshes the rest of the page. */
function rebuildRows() {
  const indexes = pager.page([...work.drafts.keys()]);
  const actions = { edit: editSpecies, remove: removeSpecies };
  rows = indexes.map((index) => new Row(index, work.drafts[index], actions));
  byId("rows").replaceChildren(...rows.map((row) => row.element));
  fileNameInput.value = work.name;
  refresh();
}

/**
 * Returns the first error of each species that has an error, with the species' position.
 * @param {Problem[][]} problems the problems of each species
 * @returns {{index: number, field: Problem["field"]}[]}
 */
function firstErrors(problems) {
  const errors = [];
  for (const [index, speciesProblems] of problems.entries()) {
    const error = speciesProblems.find(({ isError }) => isError);
    if (error) {
      errors.push({ index, field: error.field });
    }
  }
  return errors;
}

/**
 * Updates everything that is derived from the board. The rows keep their elements, so the user's
 * typing is not disturbed.
 */
function refresh() {
  const { drafts } = work;
  const problems = checkBoard(drafts);
  const glyphs = assignGlyphs(drafts);
  for (const row of rows) {
    row.show(drafts[row.index], glyphs[row.index], problems[row.index]);
  }

  const previewed = [];
  const omittedNames = [];
  for (const [index, draft] of drafts.entries()) {
    const hasValidNumbers = problems[index].every(({ field }) => field === "name");
    if (hasValidNumbers) {
      previewed.push({ draft, glyph: glyphs[index] });
    } else {
      omittedNames.push(nameOf(draft));
    }
  }
  showPreview(previewed, omittedNames);
  showStatus(problems);

  const canSave = drafts.length > 0 && firstErrors(problems).length === 0;
  byId("toml").textContent = canSave ? toToml(drafts) : "";
  byId("save").toggleAttribute("disabled", !canSave);
  byId("add").toggleAttribute("disabled", drafts.length >= rules.maxSpecies);
  // These buttons are only marked as disabled, because a disabled button would lose the focus.
  byId("undo").ariaDisabled = String(work.done.length === 0);
  byId("redo").ariaDisabled = String(work.undone.length === 0);
  byId("empty").hidden = drafts.length > 0;
}

/**
 * Updates the message under the Save button, which says whether the board can be or has been saved.
 * @param {Problem[][]} problems the problems of each species
 */
function showStatus(problems) {
  const status = byId("status");
  const errors = firstErrors(problems);
  status.className = errors.length > 0 || !isStored ? "bad" : "muted";

  if (errors.length > 0) {
    const { index, field } = errors[0];
    const showButton = actionButton("Show the first", () => goToSpecies(index, field));
    status.replaceChildren(`Correct ${errors.length} species before saving.`, showButton);
  } else if (work.drafts.length === 0) {
    status.textContent = "Add a species before saving.";
  } else if (lastDownload?.speciesJson === JSON.stringify(work.drafts)) {
    showDownloadStatus(status, lastDownload);
  } else if (isUnsaved(work)) {
    const outlook = isStored
      ? "keeps them as a draft."
      : "will not keep them, so save before you leave.";
    status.textContent = `There are unsaved changes. This browser ${outlook}`;
  } else {
    const command = element("code", {}, "isnork dive --board FILE");
    status.replaceChildren("Save downloads the board as a file. To play it, run ", command, ".");
  }
}

/**
 * Tells the user where to find a download, and what to do if the file did not arrive.
 * @param {HTMLElement} status
 * @param {Download} download
 */
function showDownloadStatus(status, { file, speciesJson }) {
  const hasBackup = readBackups().some(({ drafts }) => JSON.stringify(drafts) === speciesJson);
  const advice = hasBackup
    ? "If it is missing, save again or open the backup below."
    : "This browser has no backup of it, so check before you leave.";
  status.textContent =
    `Asked the browser to download ${file}. ` +
    `Look for it in your downloads, where its name may have a number added. ${advice}`;
  if (!hasBackup) {
    status.className = "bad";
  }
}

/** Rebuilds the lists of drafts and backups. */
function showRecoveryLists() {
  listOtherDrafts(openBoard);
  listBackups(openBoard, refresh);
}

/**
 * Turns the table to the page that holds a species, and brings the species into view.
 * @param {number} index the species' position. An index past the end means the last species.
 * @param {keyof SpeciesDraft | "remove"} [control] the control to focus. Without it, the focus
 *   stays where it is.
 */
function goToSpecies(index, control) {
  const nearestIndex = Math.max(0, Math.min(index, work.drafts.length - 1));
  pager.reveal(nearestIndex);
  rebuildRows();

  const row = rows.find((candidate) => candidate.index === nearestIndex);
  if (!control) {
    row?.element.scrollIntoView({ block: "nearest" });
  } else if (row) {
    row.focus(control);
  } else {
    byId("add").focus();
  }
}

// Changing the board

/**
 * Calls `updateWork`, which performs, undoes or redoes `change`, and then stores the work.
 * @param {Change} change
 * @param {() => void} updateWork
 */
function updateAndStore(change, updateWork) {
  const replacesWholeBoard = Boolean(change.names);
  if (replacesWholeBoard) {
    // The way back from an opened draft leads through its own edits. Taking that way must not
    // destroy the draft, so the draft is listed again with those edits.
    const isUndoing = work.done.at(-1) === change;
    const draft = asDraft(work, isUndoing ? (change.inherited ?? 0) : 0);
    switchBoard(work, draft, updateWork);
    lastDownload = undefined;
    listOtherDrafts(openBoard);
  } else {
    updateWork();
  }
  isTyping = false;
  isStored = storeChangedWork(work);
}

/**
 * Performs a new change, and removes any notice about an earlier change.
 * @param {Change} change
 * @param {{merge?: boolean}} [options] see `perform`
 */
function makeChange(change, options) {
  updateAndStore(change, () => perform(work, change, options));
  notify();
}

/**
 * Shows a notice about the change that has just been made, with a button to undo the change.
 * @param {string} text
 * @param {number} [inherited] see `Change`. The button takes back these edits too.
 */
function offerUndo(text, inherited = 0) {
  const undoButton = actionButton("Undo", () => {
    for (let step = 0; step < inherited; step++) {
      stepHistory(work, "undo");
    }
    undoOrRedo("undo");
  });
  notify(text, undoButton);
}

/**
 * Sets one field of a species to the value that the user has entered.
 * @param {number} index
 * @param {keyof SpeciesDraft} field
 * @param {string | boolean} value
 */
function editSpecies(index, field, value) {
  const draft = work.drafts[index];
  const change = {
    what: `changing "${LABELS[field]}" of ${nameOf(draft)}`,
    index,
    field,
    before: [draft],
    after: [{ ...draft, [field]: value }],
  };
  const previous = work.done.at(-1);
  const continuesTyping = isTyping && previous?.index === index && previous.field === field;

  makeChange(change, { merge: continuesTyping });
  isTyping = typeof value === "string";
  refresh();
}

/** @param {number} index */
function removeSpecies(index) {
  const draft = work.drafts[index];
  makeChange({ what: `removing ${nameOf(draft)}`, index, before: [draft], after: [] });
  goToSpecies(index, "remove");
  offerUndo(`Removed ${nameOf(draft)}.`);
}

/** Adds a species with default values and an unused name to the end of the board. */
function addSpecies() {
  const index = work.drafts.length;
  const usedNames = new Set(work.drafts.map(({ name }) => name));
  let number = index + 1;
  while (usedNames.has(`Species ${number}`)) {
    number++;
  }

  const draft = {
    name: `Species ${number}`,
    happiness: "10",
    dangerous: false,
    moves: false,
    min: "3",
    max: "3",
  };
  makeChange({ what: `adding ${draft.name}`, index, before: [], after: [draft] });
  goToSpecies(index, "name");
}

/**
 * Undoes or redoes one change, and shows the user which species it affected.
 * @param {Direction} direction
 */
function undoOrRedo(direction) {
  const stack = direction === "redo" ? work.undone : work.done;
  const change = stack.at(-1);
  if (!change) {
    notify(`There is nothing to ${direction}.`);
    return;
  }

  updateAndStore(change, () => stepHistory(work, direction));
  // The Undo and Redo buttons keep the focus, so that the user can press them again.
  const isOnButton = document.activeElement?.matches("#undo, #redo");
  goToSpecies(change.index, isOnButton ? undefined : (change.field ?? "name"));
  notify(`${direction === "redo" ? "Redid" : "Undid"} ${change.what}.`);
}

// Opening and saving

/**
 * Replaces the whole board, as a change that can be undone.
 * @param {IncomingBoard} board
 */
function openBoard({ name, drafts, source, saved = JSON.stringify(drafts), history = NO_HISTORY }) {
  /** @type {Change} */
  const opening = {
    what: `opening ${source}`,
    index: 0,
    before: work.drafts,
    after: drafts,
    names: [work.name, name],
    saved,
  };
  updateAndStore(opening, () => performOpening(work, opening, history));
  pager.reveal(0);
  rebuildRows();
  offerUndo(`Opened ${source}.`, history.done.length);
}

/** Replaces the board with the board that is embedded in the page. */
function startOver() {
  openBoard({
    name: readData("name"),
    drafts: readData("species"),
    source: "the board that this page began with",
  });
}

/**
 * Opens a board file. If the file cannot be read, the page says why and the board stays as it is.
 * @param {File} file
 */
async function openFile(file) {
  const problem = byId("open-problem");
  try {
    const text = await file.text();
    // Decoding replaces each byte that is not valid UTF-8 with U+FFFD.
    if (text.includes("\ufffd")) {
      throw new Error("it is not in UTF-8");
    }
    const drafts = fromToml(text);
    if (drafts.length > rules.maxSpecies) {
      throw new Error(`it has more than ${formatNumber(rules.maxSpecies)} species`);
    }
    problem.hidden = true;
    openBoard({ name: safeName(file.name), drafts, source: file.name });
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    problem.textContent =
      `Cannot open ${file.name}: ${cause}. ` +
      "The command isnork board edit FILE reads every kind of board file.";
    problem.hidden = false;
  }
}

/** Downloads the board as a TOML file, and keeps a backup in the browser. */
function save() {
  const name = safeName(work.name);
  if (name !== withoutExtension(work.name)) {
    notify(
      `The file is named ${name}.toml. ` +
        "A page cannot choose a folder, and some characters are not safe in a name.",
    );
  }

  // The download may be cancelled, so the draft is removed only if a backup takes its place.
  const speciesJson = JSON.stringify(work.drafts);
  if (backUp(name, work.drafts)) {
    work.saved = speciesJson;
    announceSaved(speciesJson);
  }

  lastDownload = { file: `${name}.toml`, speciesJson };
  const href = URL.createObjectURL(new Blob([toToml(work.drafts)], { type: "application/toml" }));
  element("a", { href, download: lastDownload.file }).click();

  work.name = name;
  fileNameInput.value = name;
  isTyping = false;
  isStored = storeChangedWork(work);
  refresh();
  showRecoveryLists();
}

// Connecting the controls

/**
 * Handles the keyboard shortcuts, which use Ctrl, or Command on a Mac.
 * @param {KeyboardEvent} event
 */
function onKeyDown(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) {
    return;
  }
  const key = event.key.toLowerCase();
  // The file's name and the preview's setting are not part of the board. Their inputs keep the
  // browser's own undo.
  const usesBrowserUndo = event.target instanceof Element && event.target.matches(".side input");

  if (key === "s") {
    byId("save").click();
  } else if (key === "o") {
    fileChooser.click();
  } else if ((key === "z" || key === "y") && !usesBrowserUndo) {
    undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * Opens a file that is dropped on the page. By default, the browser would leave the page and show
 * the file.
 * @param {DragEvent} event a `dragover` or a `drop` event
 */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) {
    return;
  }
  event.preventDefault();
  if (event.type === "drop") {
    openFile(event.dataTransfer.files[0]);
  }
}

byId("add").addEventListener("click", addSpecies);
byId("undo").addEventListener("click", () => undoOrRedo("undo"));
byId("redo").addEventListener("click", () => undoOrRedo("redo"));
byId("open").addEventListener("click", () => fileChooser.click());
byId("revert").addEventListener("click", startOver);
byId("rows").addEventListener("focusout", () => {
  isTyping = false;
});
byId("saving").addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
fileNameInput.addEventListener("input", () => {
  work.name = fileNameInput.value;
  isStored = storeChangedWork(work);
});
fileChooser.addEventListener("change", async () => {
  for (const file of fileChooser.files ?? []) {
    await openFile(file);
  }
  // Without this reset, choosing the same file again would fire no event.
  fileChooser.value = "";
});
document.addEventListener("keydown", onKeyDown);
document.addEventListener("dragover", onDrag);
document.addEventListener("drop", onDrag);
addEventListener("beforeunload", (event) => {
  // This makes the browser ask the user before it leaves the page.
  if (isUnsaved(work)) {
    event.preventDefault();
  }
});

rebuildRows();
keepStored(work, (isStillStored) => {
  isStored = isStillStored;
  showStatus(checkBoard(work.drafts));
  showRecoveryLists();
});
if (isUnsaved(work)) {
  notify("This is your unsaved draft. Start over brings back the original board.");
}
