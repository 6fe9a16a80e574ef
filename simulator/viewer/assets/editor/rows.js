// The form for one species.

import { element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";

/** @import { Draft, Problem } from "viewer/editor/board.js" */
/** @import { Glyph } from "viewer/glyphs.js" */

/** @type {Record<keyof Draft, string>} */
export const LABELS = { name: "Name", happiness: "Happiness", min: "Fewest", max: "Most", moves: "Moves", dangerous: "Dangerous" };

/** Not every browser counts the clicks of a double tap. */
const DOUBLE_CLICK_MS = 500;
let lastRemoval = -Infinity;

export class Row {
  #glyph = element("span", { style: "--area: glyph" });
  #message = element("p");
  /** @type {Map<string, HTMLInputElement>} */
  #inputs = new Map();
  #removal = element("button", { type: "button", "aria-label": "Remove", title: "Remove", style: "--area: remove" }, "×");

  /**
   * @param {number} index its place on the board
   * @param {Draft} draft
   * @param {{edit: (index: number, field: keyof Draft, value: string | boolean) => void, remove: (index: number) => void}} actions
   */
  constructor(index, draft, { edit, remove }) {
    this.index = index;
    // The next row moves under the pointer and takes the focus, so a double click or a held key would remove it too.
    this.#removal.addEventListener("click", ({ detail: clicks, timeStamp }) => {
      if (clicks > 1 || (clicks === 1 && timeStamp - lastRemoval < DOUBLE_CLICK_MS)) return;
      remove(index);
      lastRemoval = performance.now();
    });
    this.#removal.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    const fields = /** @type {(keyof Draft)[]} */ (Object.keys(LABELS));
    const labels = fields.map((field) => this.#field(field, draft[field], (value) => edit(index, field, value)));
    this.element = element("div", { class: "row", role: "group" }, this.#glyph, ...labels, this.#removal, this.#message);
  }

  /**
   * @param {Draft} draft
   * @param {Glyph} glyph
   * @param {Problem[]} problems
   */
  show(draft, glyph, problems) {
    const faults = problems.filter(({ blocks }) => blocks);
    this.element.ariaLabel = draft.name;
    this.#glyph.replaceChildren(glyphIcon(glyph));
    this.#message.textContent = [...new Set(problems.map(({ message }) => message))].join(" ");
    this.#message.className = faults.length ? "bad" : "muted";
    for (const [name, input] of this.#inputs) input.ariaInvalid = String(faults.some(({ field }) => field === name));
  }

  /** @param {keyof Draft | "remove"} control */
  select(control) {
    const input = this.#inputs.get(control);
    (input ?? this.#removal).focus();
    input?.select();
  }

  /**
   * @param {keyof Draft} field
   * @param {string | boolean} value
   * @param {(value: string | boolean) => void} changed
   * @returns {HTMLElement}
   */
  #field(field, value, changed) {
    const isFlag = typeof value === "boolean";
    const input = element("input", { type: isFlag ? "checkbox" : "text", "aria-label": LABELS[field], autocomplete: "off" });
    Object.assign(input, isFlag ? { checked: value } : { value });
    if (!isFlag && field !== "name") input.inputMode = "numeric";
    input.addEventListener("input", () => changed(isFlag ? input.checked : input.value));
    this.#inputs.set(field, input);
    return element("label", { class: isFlag ? "flag" : field, style: `--area: ${field}` }, element("span", {}, LABELS[field]), input);
  }
}
