// What the user is looking at: the minute, the selection and the display options. Every panel
// draws from this state and the recording, and calls `watch` to be redrawn after a change.

/** @import { Snorkeler, Species } from "viewer/replay/recording.js" */

/** The current view. Change it only through `update`, so that the panels are redrawn. */
export const state = {
  minute: 0,
  /** The progress towards the next minute, from 0 to 1. It is 0 while the replay is paused. */
  fraction: 0,
  /** The selected snorkeler, whose point of view the page shows, or null for the whole team. */
  snorkeler: /** @type {Snorkeler | null} */ (null),
  /** The selected species, which the map highlights, or null for none. */
  species: /** @type {Species | null} */ (null),
  /** Which species the tables list, and in what order. species.js defines the choices. */
  listing: { search: "", filter: "All", order: "Worth", isReversed: false },
  /**
   * Whether each layer of the map is shown, by the layer's name.
   * @type {Record<string, boolean>}
   */
  layers: { Trails: true, Sight: true, Danger: true, Letters: true, Marks: true, Explored: true },
  /** Whether the map faintly shows the creatures that the selected snorkeler cannot see. */
  showsUnseen: false,
};

/**
 * How often a listener is called while the replay plays: in every animation frame, in every minute
 * of the dive, or at most once in `THROTTLE_MS`.
 * @typedef {"every frame" | "every minute" | "throttled"} Frequency
 */

/** The least time between calls of a throttled listener. Throttling leaves time to draw the map. */
const THROTTLE_MS = 400;

/** @type {{listener: () => void, frequency: Frequency, lastCallTime: number}[]} */
const watchers = [];

/**
 * Registers a function to call after the state changes. While the replay is paused, the function is
 * called after every change.
 * @param {() => void} listener
 * @param {Frequency} [frequency] how often to call the function while the replay plays
 */
export function watch(listener, frequency = "every minute") {
  watchers.push({ listener, frequency, lastCallTime: 0 });
}

/**
 * Changes the state, and calls the listeners that are due.
 * @param {Partial<typeof state>} change
 */
export function update(change) {
  const isAnimationFrame = Boolean(change.fraction);
  const isNewMinute = change.minute !== state.minute;
  const now = performance.now();
  Object.assign(state, change);

  for (const watcher of watchers) {
    const isDue = {
      "every frame": true,
      "every minute": isNewMinute,
      throttled: now - watcher.lastCallTime > THROTTLE_MS,
    };
    if (!isAnimationFrame || isDue[watcher.frequency]) {
      watcher.lastCallTime = now;
      watcher.listener();
    }
  }
}

/** Calls every listener. Use it after a change that is not part of `state`, such as a page turn. */
export function redraw() {
  update({});
}

/**
 * Selects a snorkeler, or deselects her if she is already selected.
 * @param {Snorkeler} snorkeler
 */
export function toggleSnorkeler(snorkeler) {
  update({ snorkeler: state.snorkeler === snorkeler ? null : snorkeler });
}

/**
 * Selects a species, or deselects the species if it is already selected.
 * @param {Species} species
 */
export function toggleSpecies(species) {
  update({ species: state.species === species ? null : species });
}

/** Deselects the snorkeler and the species. */
export function showEveryone() {
  update({ snorkeler: null, species: null });
}

/**
 * Returns whether the view includes a snorkeler: either she is selected, or no snorkeler is.
 * @param {Snorkeler} snorkeler
 * @returns {boolean}
 */
export function includesSnorkeler(snorkeler) {
  return state.snorkeler === null || state.snorkeler === snorkeler;
}

/**
 * Returns whether the view includes a species: either the species is selected, or no species is.
 * @param {Species | undefined} species undefined for a message that is about no species
 * @returns {boolean}
 */
export function includesSpecies(species) {
  return state.species === null || state.species === species;
}

/**
 * Sets an element's text only if the text has changed, which spares the browser a new layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}
