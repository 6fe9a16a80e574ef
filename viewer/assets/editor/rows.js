// The form for one species.

import { element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";

/** @import { Draft, Problem } from "viewer/editor/board.js" */
/** @import { Glyph } from "viewer/glyphs.js" */

export class Row {
  #glyph = element("span", { style: "--area: glyph" });
  #message = element("p");
  /** @type {Map<string, HTMLInputElement>} */
  #inputs = new Map();

  /**
   * @param {Draft} draft changed in place as the user types
   * @param {{changed: () => void, remove: () => void}} actions
   */
  constructor(draft, { changed, remove }) {
    this.draft = draft;
    const removal = element("button", { type: "button", "aria-label": "Remove", title: "Remove", style: "--area: remove" }, "×");
    removal.addEventListener("click", remove);
    this.element = element(
      "div",
      { class: "row", role: "group" },
      this.#glyph,
      this.#text("name", "Name"),
      this.#text("happiness", "Happiness"),
      this.#text("min", "Fewest"),
      this.#text("max", "Most"),
      this.#flag("moves", "Moves"),
      this.#flag("dangerous", "Dangerous"),
      removal,
      this.#message,
    );
    this.element.addEventListener("input", changed);
  }

  /**
   * @param {Glyph} glyph
   * @param {Problem[]} problems
   */
  show(glyph, problems) {
    const faults = problems.filter(({ blocks }) => blocks);
    this.element.ariaLabel = this.draft.name;
    this.#glyph.replaceChildren(glyphIcon(glyph));
    this.#message.textContent = [...new Set(problems.map(({ message }) => message))].join(" ");
    this.#message.className = faults.length ? "bad" : "muted";
    for (const [name, input] of this.#inputs) input.ariaInvalid = String(faults.some(({ field }) => field === name));
  }

  /** @param {Problem["field"]} field */
  select(field) {
    this.#inputs.get(field)?.focus();
    this.#inputs.get(field)?.select();
  }

  /**
   * @param {Problem["field"]} field
   * @param {string} label
   * @returns {HTMLElement}
   */
  #text(field, label) {
    const input = element("input", { type: "text", value: this.draft[field], "aria-label": label, autocomplete: "off" });
    if (field !== "name") input.inputMode = "numeric";
    input.addEventListener("input", () => (this.draft[field] = input.value));
    this.#inputs.set(field, input);
    return element("label", { class: field, style: `--area: ${field}` }, element("span", {}, label), input);
  }

  /**
   * @param {"moves" | "dangerous"} field
   * @param {string} label
   * @returns {HTMLElement}
   */
  #flag(field, label) {
    const input = element("input", { type: "checkbox", "aria-label": label });
    input.checked = this.draft[field];
    input.addEventListener("input", () => (this.draft[field] = input.checked));
    return element("label", { class: "flag", style: `--area: ${field}` }, element("span", {}, label), input);
  }
}
