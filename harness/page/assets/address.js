// Stores a page's state in the fragment of its URL, as in `#t=120&speed=2`. A reload or a shared
// link then restores the same view.

import { actionButton, notify } from "reports/page.js";

/**
 * Connects one `name=value` pair in the URL with one piece of the page's state. An empty string
 * stands for the default value, which is left out of the URL.
 * @typedef {object} Field
 * @property {() => string} get returns the current value as text for the URL
 * @property {(text: string) => boolean} set applies a value from the URL to the page, and returns
 *   whether the text was valid
 * @property {string} expected describes the valid values, such as "from 0 to 480". It completes the
 *   message "but NAME runs …".
 */

/** The delay before the URL is updated, in milliseconds. Browsers block very frequent updates. */
const UPDATE_DELAY_MS = 400;

/**
 * Creates a field that selects one of `count` items by its index, such as the snorkeler to follow.
 * The default value is null, which selects nothing.
 * @param {number} count
 * @param {() => number | null} get
 * @param {(index: number | null) => void} set
 * @returns {Field}
 */
export function indexField(count, get, set) {
  return {
    expected: `from 0 to ${count - 1}`,
    get: () => String(get() ?? ""),
    set(text) {
      const isValid = /^\d+$/.test(text) && Number(text) < count;
      set(isValid ? Number(text) : null);
      return isValid || text === "";
    },
  };
}

/**
 * Creates a field whose value is one of `words`.
 * @param {string[]} words
 * @param {string} defaultWord the value when the URL has no valid word
 * @param {() => string} get
 * @param {(word: string) => void} set
 * @returns {Field}
 */
export function wordField(words, defaultWord, get, set) {
  return {
    expected: `over ${words.join(", ")}`,
    get: () => (get() === defaultWord ? "" : get()),
    set(text) {
      set(words.includes(text) ? text : defaultWord);
      return words.includes(text) || text === "";
    },
  };
}

/**
 * Creates a field for a number from `min` to `max`. The default value is null, for no number.
 * @param {number} min
 * @param {number} max
 * @param {() => number | null} get
 * @param {(value: number | null) => void} set
 * @returns {Field}
 */
export function numberField(min, max, get, set) {
  return {
    expected: `from ${min} to ${max}`,
    // The URL gets up to three decimals, without trailing zeros.
    get: () => get()?.toFixed(3).replace(/\.?0+$/, "") ?? "",
    set(text) {
      const isValid = text !== "" && Number(text) >= min && Number(text) <= max;
      set(isValid ? Number(text) : null);
      return isValid || text === "";
    },
  };
}

/** Keeps the fragment of the page's URL and a set of fields in step with each other. */
export class Address {
  #fields;
  /** The id of the timer for a pending update of the URL, or 0 if no update is pending. */
  #timer = 0;
  /** The fragment as this object last read or wrote it. */
  #lastHash = location.hash;

  /** @param {Record<string, Field>} fields the fields, by their names in the URL */
  constructor(fields) {
    this.#fields = new Map(Object.entries(fields));
  }

  /** Applies the URL to the page, at once and again whenever the reader changes the URL. */
  follow() {
    addEventListener("hashchange", () => this.#read());
    this.#read();
  }

  /** Schedules an update of the URL from the fields. Calls in quick succession share one update. */
  update() {
    if (!this.#timer) this.#timer = setTimeout(() => this.#write(), UPDATE_DELAY_MS);
  }

  /**
   * Creates a button that copies a link to the current view to the clipboard.
   * @returns {HTMLButtonElement}
   */
  linkButton() {
    const button = actionButton("Link", async () => {
      this.#write();
      try {
        await navigator.clipboard.writeText(location.href);
        notify(`Copied a link to this view. With a copy of the file, add ${location.hash || "nothing"} to its address.`);
      } catch {
        notify(`The address bar has the link to this view: ${location.href}`);
      }
    });
    button.id = "copy-link";
    button.title = "Copy a link to this view";
    return button;
  }

  /** Sets every field from the URL, and shows a notice about unknown names and invalid values. */
  #read() {
    this.#lastHash = location.hash;
    const requested = new URLSearchParams(location.hash.slice(1));
    const problems = [];

    const knownNames = [...this.#fields.keys()].join(", ");
    for (const name of requested.keys()) {
      if (!this.#fields.has(name)) problems.push(`The address has "${name}", but this page knows ${knownNames}.`);
    }

    for (const [name, field] of this.#fields) {
      const text = requested.get(name)?.trim() ?? "";
      const isValid = field.set(text);
      if (!isValid) problems.push(`The address has ${name}=${text}, but ${name} runs ${field.expected}.`);
    }

    if (problems.length > 0) {
      notify(problems.join(" "));
    } else {
      // This removes any notice about an earlier URL.
      notify();
    }
  }

  /** Writes the fields to the URL, without adding an entry to the browser's history. */
  #write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    // The reader has just edited the URL, and `hashchange` has not fired yet. Keep the edit.
    if (location.hash !== this.#lastHash) return;

    const pairs = new URLSearchParams();
    for (const [name, field] of this.#fields) {
      const text = field.get();
      if (text) pairs.append(name, text);
    }

    const url = new URL(location.href);
    url.hash = String(pairs);
    if (url.href !== location.href) history.replaceState(null, "", url);
    this.#lastHash = location.hash;
  }
}
