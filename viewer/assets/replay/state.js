// What the reader has chosen to look at. Every panel draws from this and the recording.

/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

export const state = {
  minute: 0,
  /** How far playback has gone towards the next minute. */
  fraction: 0,
  /** The snorkeler through whose eyes we look. */
  snorkeler: /** @type {Snorkeler | null} */ (null),
  /** The species to pick out on the map. */
  species: /** @type {Species | null} */ (null),
  /** @type {Record<string, boolean>} */
  layers: { Trails: true, Sight: true, Danger: true, Letters: true, Explored: true },
};

/** @type {{listener: () => void, smooth: boolean}[]} */
const watchers = [];

/**
 * @param {() => void} listener called after each change
 * @param {{smooth?: boolean}} [options] `smooth` calls it between whole minutes too
 */
export function watch(listener, { smooth = false } = {}) {
  watchers.push({ listener, smooth });
}

/** @param {Partial<typeof state>} change */
export function update(change) {
  const withinMinute = change.minute === state.minute && Boolean(change.fraction);
  Object.assign(state, change);
  for (const { listener, smooth } of watchers) {
    if (smooth || !withinMinute) listener();
  }
}

/**
 * Leaves unchanged text alone, which spares the browser a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
