// Shows a long list one page at a time, which keeps a board with hundreds of species responsive.

import { element, formatNumber } from "reports/page.js";

/** @import { Field } from "reports/address.js" */

/** The Previous and Next buttons of a list, with a label such as "31–60 of 800". */
export class Pager {
  #container;
  #pageSize;
  #onTurn;
  /** The index of the current page, counted from 0. */
  #page = 0;
  #lastPage = 0;
  #previousButton = element("button", { type: "button", "aria-label": "Previous page" }, "‹");
  #nextButton = element("button", { type: "button", "aria-label": "Next page" }, "›");
  #label = element("span");

  /**
   * @param {HTMLElement} container receives the controls, and is hidden while the list has one page
   * @param {number} pageSize the number of items on a page
   * @param {() => void} onTurn is called when the page has changed, and must redraw the list
   * @param {HTMLElement} list the element to scroll back to its top when the user turns the page
   */
  constructor(container, pageSize, onTurn, list) {
    this.#container = container;
    this.#pageSize = pageSize;
    this.#onTurn = onTurn;
    container.classList.add("pager");
    container.append(this.#previousButton, this.#label, this.#nextButton);

    const controls = [
      { button: this.#previousButton, otherButton: this.#nextButton, step: -1 },
      { button: this.#nextButton, otherButton: this.#previousButton, step: 1 },
    ];
    for (const { button, otherButton, step } of controls) {
      button.addEventListener("click", (event) => {
        this.#page += step;
        onTurn();
        list.scrollTop = 0;
        // A button is disabled at the end of the list, where a keyboard user would lose the focus.
        const isFromKeyboard = event.detail === 0;
        if (button.disabled && isFromKeyboard) {
          otherButton.focus();
        }
      });
    }
  }

  /**
   * Returns a field that keeps the page number, counted from 1, in the URL.
   * @returns {Field}
   */
  field() {
    const pageCount = () => this.#lastPage + 1;
    return {
      get expected() {
        return `from 1 to ${pageCount()}`;
      },
      get: () => (this.#page === 0 ? "" : String(this.#page + 1)),
      set: (text) => {
        const isValid = /^[1-9]\d*$/.test(text) && Number(text) <= pageCount();
        this.#page = isValid ? Number(text) - 1 : 0;
        this.#onTurn();
        return isValid || text === "";
      },
    };
  }

  /**
   * Selects the page that holds the item with this index. The caller must redraw the list.
   * @param {number} index
   */
  reveal(index) {
    this.#page = Math.floor(index / this.#pageSize);
  }

  /**
   * Returns the items on the current page, and updates the buttons and the label to match.
   * @template Item
   * @param {Item[]} items the whole list
   * @returns {Item[]}
   */
  page(items) {
    this.#lastPage = Math.max(0, Math.ceil(items.length / this.#pageSize) - 1);
    this.#page = Math.min(this.#page, this.#lastPage);
    const start = this.#page * this.#pageSize;
    const shown = items.slice(start, start + this.#pageSize);

    this.#container.hidden = this.#lastPage === 0;
    this.#previousButton.disabled = this.#page === 0;
    this.#nextButton.disabled = this.#page === this.#lastPage;
    const range = `${formatNumber(start + 1)}–${formatNumber(start + shown.length)}`;
    this.#label.textContent = `${range} of ${formatNumber(items.length)}`;
    return shown;
  }
}
