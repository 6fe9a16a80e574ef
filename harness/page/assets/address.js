// Stores a page's state in the fragment of its URL, as in `#t=120&speed=2`. A reload or a shared
// link then restores the same view.

import { actionButton, notify } from "reports/page.js";

/**
 * Connects one `name=value` pair in the URL with one piece of the page's state. An empty string
 * stands for the default value, which is left out of the URL.
 * @typedef {object} Field
 * @property {() => string} get
 * @property {(text: string) => boolean} set shows the value, and says whether there is such a one
 * @property {string} expected the values that it takes, such as "from 0 to 480"
 */

/** Browsers refuse to change the address many times a second. */
const WAIT_MS = 400;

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
      const exists = /^\d+$/.test(text) && Number(text) < count;
      set(exists ? Number(text) : null);
      return exists || text === "";
    },
  };
}

/**
 * Creates a field whose value is one of `words`.
 * @param {string[]} words
 * @param {string} usual
 * @param {() => string} get
 * @param {(word: string) => void} set
 * @returns {Field}
 */
export function wordField(words, usual, get, set) {
  return {
    expected: `over ${words.join(", ")}`,
    get: () => (get() === usual ? "" : get()),
    set(text) {
      set(words.includes(text) ? text : usual);
      return words.includes(text) || text === "";
    },
  };
}

/**
 * A field for a number between two bounds, or none.
 * @param {number} least
 * @param {number} most
 * @param {() => number | null} get
 * @param {(value: number | null) => void} set
 * @returns {Field}
 */
export function numberField(least, most, get, set) {
  return {
    expected: `from ${least} to ${most}`,
    get: () => get()?.toFixed(3).replace(/\.?0+$/, "") ?? "",
    set(text) {
      const exists = text !== "" && Number(text) >= least && Number(text) <= most;
      set(exists ? Number(text) : null);
      return exists || text === "";
    },
  };
}

export class Address {
  #fields;
  #timer = 0;
  #lastHash = location.hash;

  /** @param {Record<string, Field>} fields */
  constructor(fields) {
    this.#fields = new Map(Object.entries(fields));
  }

  /** Shows what the address asks for, now and whenever the reader changes it. */
  follow() {
    addEventListener("hashchange", () => this.#read());
    this.#read();
  }

  /** Writes the fields into the address soon. */
  update() {
    this.#timer ||= setTimeout(() => this.#write(), WAIT_MS);
  }

  /** @returns {HTMLButtonElement} */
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
    return Object.assign(button, { id: "copy-link", title: "Copy a link to this view" });
  }

  #read() {
    this.#lastHash = location.hash;
    const asked = new URLSearchParams(location.hash.slice(1));
    const unknown = [...asked.keys()].filter((name) => !this.#fields.has(name));
    const problems = unknown.map((name) => `The address has "${name}", but this page knows ${[...this.#fields.keys()].join(", ")}.`);
    for (const [name, field] of this.#fields) {
      const text = asked.get(name)?.trim() ?? "";
      if (!field.set(text)) problems.push(`The address has ${name}=${text}, but ${name} runs ${field.expected}.`);
    }
    notify(...(problems.length ? [problems.join(" ")] : []));
  }

  #write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    // The reader has just edited the URL, and `hashchange` has not fired yet. Keep the edit.
    if (location.hash !== this.#lastHash) return;
    const address = new URL(location.href);
    address.hash = String(new URLSearchParams([...this.#fields].map(([name, field]) => [name, field.get()]).filter(([, text]) => text)));
    if (address.href !== location.href) history.replaceState(null, "", address);
    this.#lastHash = location.hash;
  }
}
