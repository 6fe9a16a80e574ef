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
  /** Which species the tables list, and in what order. */
  listing: { search: "", filter: "All", order: "Worth", isReversed: false },
  /** @type {Record<string, boolean>} */
  layers: { Trails: true, Sight: true, Danger: true, Letters: true, Explored: true },
};

/** While playing, a leisurely listener waits this long between calls, which leaves time for the map. */
const LEISURE_MS = 400;

/** @typedef {"smooth" | "minutely" | "leisurely"} Pace */
/** @type {{listener: () => void, pace: Pace, called: number}[]} */
const watchers = [];

/**
 * @param {() => void} listener called after each change, or while playing, at its pace
 * @param {Pace} [pace]
 */
export function watch(listener, pace = "minutely") {
  watchers.push({ listener, pace, called: 0 });
}

/** @param {Partial<typeof state>} change */
export function update(change) {
  const [playing, newMinute, now] = [Boolean(change.fraction), change.minute !== state.minute, performance.now()];
  Object.assign(state, change);
  for (const watcher of watchers) {
    const due = { smooth: true, minutely: newMinute, leisurely: now - watcher.called > LEISURE_MS };
    if (playing && !due[watcher.pace]) continue;
    watcher.called = now;
    watcher.listener();
  }
}

/** Tells the watchers of a change that a panel keeps for itself, such as its page. */
export function touch() {
  update({});
}

export function showEveryone() {
  update({ snorkeler: null, species: null });
}

/**
 * Leaves unchanged text alone, which spares the browser a layout.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
