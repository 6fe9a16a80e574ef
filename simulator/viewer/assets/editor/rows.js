// One row of the editor's table, which holds the inputs for one species.

import { element } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";

/** @import { Problem, SpeciesDraft } from "viewer/editor/board.js" */
/** @import { Glyph } from "viewer/glyphs.js" */

/**
 * The functions that a row calls when the user acts on it. `index` is the position of the row's
 * species on the board.
 * @typedef {object} RowActions
 * @property {(index: number, field: keyof SpeciesDraft, value: string | boolean) => void} edit
 * @property {(index: number) => void} remove
 */

/**
 * The label of each field, in the order of the columns.
 * @type {Record<keyof SpeciesDraft, string>}
 */
export const LABELS = {
  name: "Name",
  happiness: "Happiness",
  min: "Min count",
  max: "Max count",
  moves: "Moves",
  dangerous: "Dangerous",
};

/**
 * A click this soon after a removal is treated as the second half of a double click. Some browsers
 * report a double tap as two single clicks.
 */
const DOUBLE_CLICK_MS = 500;
/** When a species was last removed, on the clock of `performance.now()`. */
let lastRemovalTime = -Infinity;

/**
 * Creates the button that removes a species.
 *
 * After a removal, the next row's button moves under the pointer and takes the focus. The button
 * therefore ignores a double click and a held Enter key, which would remove that species too.
 * @param {() => void} remove
 * @returns {HTMLButtonElement}
 */
function removeButton(remove) {
  const attributes = {
    type: "button",
    "aria-label": "Remove",
    title: "Remove this species",
    style: "--area: remove",
  };
  const button = element("button", attributes, "×");
  button.addEventListener("click", (event) => {
    // `detail` is 0 when the keyboard presses the button.
    const clickCount = event.detail;
    const isTooSoon = event.timeStamp - lastRemovalTime < DOUBLE_CLICK_MS;
    if (clickCount > 1 || (clickCount === 1 && isTooSoon)) {
      return;
    }
    remove();
    lastRemovalTime = performance.now();
  });
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") {
      event.preventDefault();
    }
  });
  return button;
}

/** The inputs for one species, with its glyph and any messages about its problems. */
export class Row {
  #glyph = element("span", { style: "--area: glyph" });
  #message = element("p");
  /** @type {Map<string, HTMLInputElement>} */
  #inputsByField = new Map();
  #removeButton;

  /**
   * @param {number} index the species' position on the board
   * @param {SpeciesDraft} draft
   * @param {RowActions} actions
   */
  constructor(index, draft, { edit, remove }) {
    this.index = index;
    this.#removeButton = removeButton(() => remove(index));

    const fields = /** @type {(keyof SpeciesDraft)[]} */ (Object.keys(LABELS));
    const inputs = fields.map((field) =>
      this.#labelledInput(field, draft[field], (value) => edit(index, field, value)),
    );
    this.element = element(
      "div",
      { class: "row", role: "group" },
      this.#glyph,
      ...inputs,
      this.#removeButton,
      this.#message,
    );
  }

  /**
   * Updates the row's glyph and messages, and marks its invalid inputs. The inputs keep their text.
   * @param {SpeciesDraft} draft
   * @param {Glyph} glyph
   * @param {Problem[]} problems
   */
  show(draft, glyph, problems) {
    this.element.ariaLabel = draft.name;
    this.#glyph.replaceChildren(glyphIcon(glyph));

    const errors = problems.filter(({ isError }) => isError);
    const distinctMessages = new Set(problems.map(({ message }) => message));
    this.#message.textContent = [...distinctMessages].join(" ");
    this.#message.className = errors.length > 0 ? "bad" : "muted";
    for (const [field, input] of this.#inputsByField) {
      input.ariaInvalid = String(errors.some((error) => error.field === field));
    }
  }

  /**
   * Moves the focus to one of the row's controls, and selects the control's text if it has any.
   * @param {keyof SpeciesDraft | "remove"} control
   */
  focus(control) {
    const input = this.#inputsByField.get(control);
    if (input) {
      input.focus();
      input.select();
    } else {
      this.#removeButton.focus();
    }
  }

  /**
   * Creates the input for one field, inside its label. A boolean field gets a checkbox.
   * @param {keyof SpeciesDraft} field
   * @param {string | boolean} value
   * @param {(value: string | boolean) => void} onInput
   * @returns {HTMLElement}
   */
  #labelledInput(field, value, onInput) {
    const isFlag = typeof value === "boolean";
    const input = element("input", {
      type: isFlag ? "checkbox" : "text",
      "aria-label": LABELS[field],
      autocomplete: "off",
    });
    if (isFlag) {
      input.checked = value;
    } else {
      input.value = value;
      if (field !== "name") {
        input.inputMode = "numeric";
      }
    }
    input.addEventListener("input", () => onInput(isFlag ? input.checked : input.value));
    this.#inputsByField.set(field, input);

    // On a narrow screen, editor.css uses `--area` to place the field in the row's grid.
    const attributes = { class: isFlag ? "flag" : field, style: `--area: ${field}` };
    return element("label", attributes, element("span", {}, LABELS[field]), input);
  }
}
