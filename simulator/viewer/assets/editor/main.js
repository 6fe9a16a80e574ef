import { actionButton, byId, element, formatNumber, notify, readData } from "reports/page.js";
import { backUp, backups, discardBackup } from "viewer/editor/backups.js";
import { check, rules } from "viewer/editor/board.js";
import { announceSaved, exchange, guard, keep, otherDrafts, recall } from "viewer/editor/drafts.js";
import { fromToml, safeName, toToml } from "viewer/editor/file.js";
import { isUnsaved, newWork, perform, travel } from "viewer/editor/history.js";
import { showPreview } from "viewer/editor/preview.js";
import { LABELS, Row } from "viewer/editor/rows.js";
import { assignGlyphs } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";

/** @import { Draft, Problem } from "viewer/editor/board.js" */
/** @import { Change } from "viewer/editor/history.js" */

const ROWS = 25;

const work = recall() ?? newWork(readData("name"), readData("species"));
const fileName = /** @type {HTMLInputElement} */ (byId("file-name"));
const fileChooser = /** @type {HTMLInputElement} */ (byId("file"));
const pager = new Pager(byId("pager"), ROWS, rebuild, byId("rows"));
/** @type {Row[]} */
let rows = [];
/** Whether the last change was typed in the field that still has the focus. */
let isTyping = false;
let isKept = true;
/**
 * The last download that this tab started. `species` is the board that it held, in JSON.
 * @type {{file: string, species: string} | undefined}
 */
let lastDownload;

/**
 * @param {Draft} draft
 * @returns {string}
 */
function nameOf({ name }) {
  return name.trim() || "a species without a name";
}

function rebuild() {
  rows = pager.page([...work.drafts.keys()]).map((index) => new Row(index, work.drafts[index], { edit, remove }));
  byId("rows").replaceChildren(...rows.map((row) => row.element));
  fileName.value = work.name;
  refresh();
}

/**
 * @param {Problem[][]} problems by species
 * @returns {(Problem | undefined)[]} the first of each that stops the saving
 */
function findFaults(problems) {
  return problems.map((some) => some.find(({ blocks }) => blocks));
}

function refresh() {
  const { drafts } = work;
  const [problems, glyphs] = [check(drafts), assignGlyphs(drafts)];
  for (const row of rows) row.show(drafts[row.index], glyphs[row.index], problems[row.index]);
  const faults = findFaults(problems);
  const canSave = drafts.length > 0 && !faults.some(Boolean);
  const hasFigures = problems.map((some) => some.every(({ field }) => field === "name"));
  const kinds = drafts.map((draft, index) => ({ draft, glyph: glyphs[index] }));
  showPreview(kinds.filter((_, index) => hasFigures[index]), drafts.filter((_, index) => !hasFigures[index]).map(nameOf));
  showStatus(faults);
  byId("toml").textContent = canSave ? toToml(drafts) : "";
  byId("save").toggleAttribute("disabled", !canSave);
  byId("add").toggleAttribute("disabled", drafts.length >= rules.maxSpecies);
  // A disabled button would drop the focus.
  byId("undo").ariaDisabled = String(work.done.length === 0);
  byId("redo").ariaDisabled = String(work.undone.length === 0);
  byId("empty").hidden = drafts.length > 0;
}

/** @param {(Problem | undefined)[]} faults by species */
function showStatus(faults) {
  const status = byId("status");
  const first = faults.findIndex(Boolean);
  const fault = faults[first];
  status.className = fault || !isKept ? "bad" : "muted";
  if (fault) {
    status.replaceChildren(`Correct ${faults.filter(Boolean).length} species before saving.`, actionButton("Show", () => goTo(first, fault.field)));
  } else if (work.drafts.length === 0) {
    status.textContent = "Add a species before saving.";
  } else if (lastDownload?.species === JSON.stringify(work.drafts)) {
    const hasBackup = backups().some(({ drafts }) => JSON.stringify(drafts) === lastDownload?.species);
    const fallback = hasBackup ? "If it is missing, save again or open the backup below." : "This browser has no backup of it, so check before you leave.";
    status.textContent = `Asked the browser to download ${lastDownload.file}. Look for it in your downloads, where its name may have a number added. ${fallback}`;
    if (!hasBackup) status.className = "bad";
  } else if (isUnsaved(work)) {
    status.textContent = `There are unsaved changes. This browser ${isKept ? "keeps them as a draft." : "will not keep them, so save before you leave."}`;
  } else {
    status.textContent = "Saving downloads a file for isnork dive --board.";
  }
}

/**
 * @param {number} index a species, or the place of one that has gone
 * @param {keyof Draft | "remove"} [control] to focus
 */
function goTo(index, control) {
  const nearest = Math.max(0, Math.min(index, work.drafts.length - 1));
  pager.reveal(nearest);
  rebuild();
  const row = rows.find((one) => one.index === nearest);
  if (!control) row?.element.scrollIntoView({ block: "nearest" });
  else if (row) row.select(control);
  else byId("add").focus();
}

/**
 * @param {Change} change
 * @param {boolean} [continues]
 */
function make(change, continues) {
  pass(change, () => perform(work, change, continues));
  notify();
}

/**
 * @param {Change} change
 * @param {() => void} apply does it, or undoes it
 */
function pass(change, apply) {
  if (change.names) {
    exchange(work, apply);
    lastDownload = undefined;
    listOtherDrafts();
  } else {
    apply();
  }
  isTyping = false;
  isKept = keep(work);
}

/** @param {string} text about a change that has just been made */
function offerUndo(text) {
  notify(text, actionButton("Undo", () => retrace(false)));
}

/**
 * @param {number} index
 * @param {keyof Draft} field
 * @param {string | boolean} value
 */
function edit(index, field, value) {
  const [draft, latest] = [work.drafts[index], work.done.at(-1)];
  const what = `changing "${LABELS[field]}" of ${nameOf(draft)}`;
  make({ what, index, field, before: [draft], after: [{ ...draft, [field]: value }] }, isTyping && latest?.index === index && latest.field === field);
  isTyping = typeof value === "string";
  refresh();
}

/** @param {number} index */
function remove(index) {
  const draft = work.drafts[index];
  make({ what: `removing ${nameOf(draft)}`, index, before: [draft], after: [] });
  goTo(index, "remove");
  offerUndo(`Removed ${nameOf(draft)}.`);
}

function add() {
  const index = work.drafts.length;
  const taken = new Set(work.drafts.map(({ name }) => name));
  let number = index + 1;
  while (taken.has(`Species ${number}`)) number++;
  const draft = { name: `Species ${number}`, happiness: "10", dangerous: false, moves: false, min: "3", max: "3" };
  make({ what: `adding ${draft.name}`, index, before: [], after: [draft] });
  goTo(index, "name");
}

/** @param {boolean} isForward redo, or else undo */
function retrace(isForward) {
  const change = (isForward ? work.undone : work.done).at(-1);
  if (!change) return notify(`There is nothing to ${isForward ? "redo" : "undo"}.`);
  pass(change, () => travel(work, isForward));
  // The buttons keep the focus, so that they can be pressed again.
  const isOnButton = document.activeElement?.matches("#undo, #redo");
  goTo(change.index, isOnButton ? undefined : (change.field ?? "name"));
  notify(`${isForward ? "Redid" : "Undid"} ${change.what}.`);
}

/**
 * @param {string} name
 * @param {Draft[]} drafts take the place of the whole board
 * @param {string} source
 * @param {string} [saved] as in `Work`
 */
function replaceBoard(name, drafts, source, saved = JSON.stringify(drafts)) {
  make({ what: `opening ${source}`, index: 0, before: work.drafts, after: drafts, names: [work.name, name], saved });
  pager.reveal(0);
  rebuild();
  offerUndo(`Opened ${source}.`);
}

/** @param {File} file */
async function open(file) {
  try {
    const text = await file.text();
    if (text.includes("\ufffd")) throw new Error("it is not in UTF-8");
    const drafts = fromToml(text);
    if (drafts.length > rules.maxSpecies) throw new Error(`it has more than ${formatNumber(rules.maxSpecies)} species`);
    byId("open-problem").hidden = true;
    replaceBoard(safeName(file.name), drafts, file.name);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    byId("open-problem").textContent = `Cannot open ${file.name}: ${cause}. The command isnork board edit FILE reads every kind of board file.`;
    byId("open-problem").hidden = false;
  }
}

function save() {
  const name = safeName(work.name);
  if (name !== work.name.trim().replace(/\.toml$/i, "")) notify(`The file is named ${name}.toml. A page cannot choose a folder, and some characters are not safe in a name.`);
  const species = JSON.stringify(work.drafts);
  // The download may be cancelled, so the draft ends only if a backup takes its place.
  if (backUp(name, work.drafts)) {
    work.saved = species;
    announceSaved(species);
  }

  lastDownload = { file: `${name}.toml`, species };
  const href = URL.createObjectURL(new Blob([toToml(work.drafts)], { type: "application/toml" }));
  element("a", { href, download: lastDownload.file }).click();
  fileName.value = work.name = name;
  isTyping = false;
  isKept = keep(work);
  refresh();
  listOtherDrafts();
  listBackups();
}

/**
 * @param {number} time in milliseconds since 1970
 * @returns {string} the date and time in the user's locale
 */
function formatTime(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
}

/** Lists the backups of saved boards, each with buttons to open and to discard it. */
function listBackups() {
  const items = backups().map((backup) => {
    const { name, drafts, time } = backup;
    const take = actionButton("Open", () => {
      replaceBoard(name, drafts, `the backup of ${name}`);
      byId("open").focus();
    });
    const drop = actionButton("Discard", () => {
      if (!confirm(`Discard this backup of ${name}? Check first that its download arrived.`)) return;
      discardBackup(backup);
      listBackups();
      refresh();
      byId("open").focus();
    });
    return element("li", {}, element("span", {}, `Backup of ${name}, with ${drafts.length} species, from ${formatTime(time)}`), take, drop);
  });
  byId("backups").replaceChildren(...items);
}

function listOtherDrafts() {
  const items = otherDrafts().map(({ work: { name, drafts, saved, time }, discard }) => {
    const take = actionButton("Open", () => {
      replaceBoard(name, drafts, `the draft of ${name}`, saved);
      byId("open").focus();
    });
    const drop = actionButton("Discard", () => {
      if (!confirm(`Discard the unsaved draft of ${name}?`)) return;
      discard();
      listOtherDrafts();
      byId("open").focus();
    });
    const when = time ? `, from ${formatTime(time)}` : "";
    return element("li", {}, element("span", {}, `Unsaved draft of ${name}, with ${drafts.length} species${when}`), take, drop);
  });
  byId("other-drafts").replaceChildren(...items);
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  // The file's name and the preview's setting are not part of the board, and undo their own typing.
  const isAside = event.target instanceof Element && event.target.matches(".side input");
  if (key === "s") byId("save").click();
  else if (key === "o") fileChooser.click();
  else if ((key === "z" || key === "y") && !isAside) retrace(key === "y" || event.shiftKey);
  else return;
  event.preventDefault();
}

byId("add").addEventListener("click", add);
byId("undo").addEventListener("click", () => retrace(false));
byId("redo").addEventListener("click", () => retrace(true));
byId("open").addEventListener("click", () => fileChooser.click());
byId("revert").addEventListener("click", () => replaceBoard(readData("name"), readData("species"), "the board that this page began with"));
byId("rows").addEventListener("focusout", () => (isTyping = false));
byId("saving").addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});
fileName.addEventListener("input", () => {
  work.name = fileName.value;
  isKept = keep(work);
});
fileChooser.addEventListener("change", async () => {
  for (const file of fileChooser.files ?? []) await open(file);
  fileChooser.value = "";
});
document.addEventListener("keydown", press);
// A file that is dropped would otherwise take the page's place.
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}
addEventListener("beforeunload", (event) => {
  if (isUnsaved(work)) event.preventDefault();
});

rebuild();
guard(work, (isStored) => {
  isKept = isStored;
  showStatus(findFaults(check(work.drafts)));
  listOtherDrafts();
  listBackups();
});
if (isUnsaved(work)) notify("This is your unsaved draft. Start over brings back the original board.");
