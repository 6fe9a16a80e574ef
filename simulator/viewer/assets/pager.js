// Shows a long list a page at a time, which keeps boards of hundreds of species quick.

import { element, formatNumber } from "reports/page.js";

/** @import { Field } from "reports/address.js" */

export class Pager {
  #size;
  #page = 0;
  #lastPage = 0;
  #turned;
  #container;
  #back = element("button", { type: "button", "aria-label": "Previous page" }, "‹");
  #forward = element("button", { type: "button", "aria-label": "Next page" }, "›");
  #label = element("span");

  /**
   * @param {HTMLElement} container hidden while one page is enough
   * @param {number} size items on a page
   * @param {() => void} turned
   * @param {HTMLElement} list starts from its top after each turn
   */
  constructor(container, size, turned, list) {
    this.#size = size;
    this.#turned = turned;
    this.#container = container;
    container.classList.add("pager");
    container.append(this.#back, this.#label, this.#forward);
    for (const [button, other, pages] of /** @type {const} */ ([[this.#back, this.#forward, -1], [this.#forward, this.#back, 1]])) {
      button.addEventListener("click", ({ detail }) => {
        this.#page += pages;
        turned();
        list.scrollTop = 0;
        // A disabled button would drop the keyboard's focus.
        if (button.disabled && detail === 0) other.focus();
      });
    }
  }

  /** @returns {Field} the page, counted from 1 */
  field() {
    const pages = () => this.#lastPage + 1;
    return {
      get expected() {
        return `from 1 to ${pages()}`;
      },
      get: () => (this.#page ? String(this.#page + 1) : ""),
      set: (text) => {
        const exists = /^[1-9]\d*$/.test(text) && Number(text) <= pages();
        this.#page = exists ? Number(text) - 1 : 0;
        this.#turned();
        return exists || text === "";
      },
    };
  }

  /** @param {number} index an item that the next page must hold */
  reveal(index) {
    this.#page = Math.floor(index / this.#size);
  }

  /**
   * @template Item
   * @param {Item[]} items
   * @returns {Item[]} those on the current page
   */
  page(items) {
    this.#lastPage = Math.max(0, Math.ceil(items.length / this.#size) - 1);
    this.#page = Math.min(this.#page, this.#lastPage);
    const first = this.#page * this.#size;
    const shown = items.slice(first, first + this.#size);
    this.#container.hidden = this.#lastPage === 0;
    this.#back.disabled = this.#page === 0;
    this.#forward.disabled = this.#page === this.#lastPage;
    this.#label.textContent = `${formatNumber(first + 1)}–${formatNumber(first + shown.length)} of ${formatNumber(items.length)}`;
    return shown;
  }
}
