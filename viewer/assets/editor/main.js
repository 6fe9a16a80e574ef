import { byId, element, readData } from "reports/page.js";
import { check, rules, toToml } from "viewer/editor/board.js";
import { showPreview } from "viewer/editor/preview.js";
import { Row } from "viewer/editor/rows.js";
import { assignGlyphs } from "viewer/glyphs.js";
import { Pager } from "viewer/pager.js";

/** @import { Draft, Problem } from "viewer/editor/board.js" */

const ROWS = 25;

/** @type {Draft[]} */
const drafts = readData("species");
/** @type {{index: number, draft: Draft}[]} */
const removed = [];
/** @type {Row[]} */
let rows = [];
let saved = { file: "", drafts: JSON.stringify(drafts) };

const fileName = /** @type {HTMLInputElement} */ (byId("file-name"));
const pager = new Pager(byId("pager"), ROWS, rebuild);

/** @returns {boolean} */
function hasUnsavedChanges() {
  return JSON.stringify(drafts) !== saved.drafts;
}

function rebuild() {
  rows = pager.page(drafts).map((draft) => new Row(draft, { changed: refresh, remove: () => remove(draft) }));
  byId("rows").replaceChildren(...rows.map((row) => row.element));
  refresh();
}

function refresh() {
  const [problems, glyphs] = [check(drafts), assignGlyphs(drafts)];
  for (const row of rows) {
    const index = drafts.indexOf(row.draft);
    row.show(glyphs[index], problems[index]);
  }
  const faults = problems.map((some) => some.find(({ blocks }) => blocks));
  const canSave = drafts.length > 0 && !faults.some(Boolean);
  showPreview(drafts.map((draft, index) => ({ draft, glyph: glyphs[index] })).filter((_, index) => !faults[index]));
  showStatus(faults);
  byId("toml").textContent = canSave ? toToml(drafts) : "";
  byId("save").toggleAttribute("disabled", !canSave);
  byId("add").toggleAttribute("disabled", drafts.length >= rules.maxSpecies);
  byId("undo").hidden = removed.length === 0 || drafts.length >= rules.maxSpecies;
  byId("empty").hidden = drafts.length > 0;
}

/** @param {(Problem | undefined)[]} faults by species */
function showStatus(faults) {
  const status = byId("status");
  const first = faults.findIndex(Boolean);
  const fault = faults[first];
  status.className = fault ? "bad" : "muted";
  if (fault) {
    const count = faults.filter(Boolean).length;
    const show = element("button", { type: "button" }, "Show");
    show.addEventListener("click", () => goTo(first, fault.field));
    status.replaceChildren(`Correct ${count} species before saving.`, show);
  } else if (drafts.length === 0) {
    status.textContent = "Add a species before saving.";
  } else if (hasUnsavedChanges()) {
    status.textContent = "There are unsaved changes.";
  } else {
    status.textContent = saved.file ? `Saved ${saved.file} with your downloads.` : "Saving downloads a file for isnork dive --board.";
  }
}

/**
 * @param {number} index
 * @param {Problem["field"]} field
 */
function goTo(index, field) {
  pager.reveal(index);
  rebuild();
  rows.find(({ draft }) => draft === drafts[index])?.select(field);
}

/** @param {Draft} draft */
function remove(draft) {
  const index = drafts.indexOf(draft);
  drafts.splice(index, 1);
  removed.push({ index, draft });
  rebuild();
}

function undo() {
  const latest = removed.pop();
  if (!latest) return;
  drafts.splice(latest.index, 0, latest.draft);
  goTo(latest.index, "name");
}

function add() {
  const taken = new Set(drafts.map(({ name }) => name));
  let number = drafts.length + 1;
  while (taken.has(`Species ${number}`)) number++;
  drafts.push({ name: `Species ${number}`, happiness: "10", min: "3", max: "3", moves: false, dangerous: false });
  goTo(drafts.length - 1, "name");
}

function save() {
  const file = `${fileName.value.trim().replace(/\.toml$/i, "") || "board"}.toml`;
  const href = URL.createObjectURL(new Blob([toToml(drafts)], { type: "application/toml" }));
  element("a", { href, download: file }).click();
  saved = { file, drafts: JSON.stringify(drafts) };
  refresh();
}

fileName.value = readData("name");
byId("add").addEventListener("click", add);
byId("undo").addEventListener("click", undo);
byId("save").addEventListener("click", save);
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("save").click();
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedChanges()) event.preventDefault();
});
rebuild();
