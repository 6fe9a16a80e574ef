// The playback controls of a replay: play and pause, single steps, a time slider and a speed menu.
// Each control works with the pointer and with the keyboard.

import { Address, wordField } from "reports/address.js";
import { element } from "reports/page.js";

/** @import { Field } from "reports/address.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const LONG_STEP = 10;
const isPhone = matchMedia("(width < 700px)");

/**
 * @typedef {object} PlaybackOptions
 * @property {number} last the last frame; the first is 0
 * @property {number} rate frames a second at normal speed
 * @property {(frame: number) => string} label names a frame, such as "Round 12 of 80"
 * @property {(frame: number, fraction: number) => void} show
 *   draws a frame; while playing, `fraction` is how far time has gone towards the next
 * @property {{write: (frame: number) => string, read: (text: string) => number}} [time]
 *   how the address names a frame, if not by its number; `read` gives NaN for other text
 * @property {Record<string, Field>} [choices] what else the address holds
 * @property {Record<string, () => void>} [keys] more keys, in lower case
 */

export class Playback {
  #options;
  #time = 0;
  #animation = 0;
  #playButton;
  #scrubber;
  /** @type {HTMLSelectElement} */
  #speed;
  #address;
  #label = element("output", { id: "frame-label", "aria-live": "off" });

  /**
   * Adds the controls to `container`, and shows the frame that the URL names, or else frame 0.
   * @param {HTMLElement} container
   * @param {PlaybackOptions} options
   */
  constructor(container, options) {
    this.#options = options;
    const speed = wordField(SPEEDS.map(String), "1", () => this.#speed.value, (value) => (this.#speed.value = value));
    this.#address = new Address({ t: this.#timeField(), ...options.choices, speed });
    this.#playButton = button("play", "Play", "Space", () => this.toggle());
    this.#playButton.className = "primary";
    this.#scrubber = element("input", { id: "scrub", type: "range", max: options.last, "aria-label": "Time" });
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    const speeds = SPEEDS.map((factor) => new Option(`${factor}×`, String(factor)));
    this.#speed = element("select", { id: "speed", "aria-label": "Speed", title: "Speed ([ and ])" }, ...speeds);
    this.#speed.addEventListener("change", () => this.#address.update());
    container.classList.add("playback");
    container.append(
      button("to-start", "Go to the start", "Home", () => this.seek(0)),
      button("step-back", "Step back", "←", () => this.seek(this.frame - 1)),
      this.#playButton,
      button("step-forward", "Step forward", "→", () => this.seek(this.frame + 1)),
      button("to-end", "Go to the end", "End", () => this.seek(options.last)),
      this.#speed,
      this.#address.linkButton(),
      this.#scrubber,
      this.#label,
    );
    document.addEventListener("keydown", (event) => this.#press(event));
    this.#address.follow();
    addEventListener("resize", () => dock(container));
    dock(container);
  }

  /** Brings the address up to date after one of the `choices` has changed. */
  choiceChanged() {
    this.#address.update();
  }

  /** @returns {Field} */
  #timeField() {
    const { last, time: { read, write } = { read: Number, write: String } } = this.#options;
    return {
      expected: `from ${write(0)} to ${write(last)}`,
      get: () => (this.frame ? write(this.frame) : ""),
      set: (text) => {
        const frame = text ? read(text) : 0;
        this.seek(frame || 0);
        return frame >= 0 && frame <= last;
      },
    };
  }

  /** @returns {number} the frame on show */
  get frame() {
    return Math.floor(this.#time);
  }

  /** @param {number} frame where to pause */
  seek(frame) {
    cancelAnimationFrame(this.#animation);
    this.#animation = 0;
    this.#playButton.ariaLabel = "Play";
    this.#moveTo(Math.round(frame));
  }

  /** Pauses, or plays; from the start if it was at the end. */
  toggle() {
    if (this.#animation) {
      this.seek(this.frame);
      return;
    }
    if (this.frame === this.#options.last) this.#moveTo(0);
    this.#playButton.ariaLabel = "Pause";
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no ticks, and should come back where it was.
      const seconds = Math.min((now - before) / 1000, 0.25);
      before = now;
      const time = this.#time + seconds * this.#options.rate * Number(this.#speed.value);
      this.#animation = requestAnimationFrame(tick);
      if (time < this.#options.last) this.#moveTo(time);
      else this.seek(this.#options.last);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  /** @param {number} time */
  #moveTo(time) {
    this.#time = Math.max(0, Math.min(time, this.#options.last));
    const label = this.#options.label(this.frame);
    this.#scrubber.valueAsNumber = this.frame;
    if (this.#label.value !== label) this.#label.value = this.#scrubber.ariaValueText = label;
    this.#options.show(this.frame, this.#time - this.frame);
    this.#address.update();
  }

  /** @param {number} notches */
  #changeSpeed(notches) {
    this.#speed.selectedIndex = Math.max(0, Math.min(this.#speed.selectedIndex + notches, SPEEDS.length - 1));
    this.#address.update();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || usesKey(event.target, event.key)) return;
    const step = event.shiftKey ? LONG_STEP : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.frame - step),
      ArrowRight: () => this.seek(this.frame + step),
      Home: () => this.seek(0),
      End: () => this.seek(this.#options.last),
      "[": () => this.#changeSpeed(-1),
      "]": () => this.#changeSpeed(1),
    };
    const action = actions[event.key] ?? this.#options.keys?.[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/**
 * Docks the controls, which fixes them to the bottom of the window, where they would otherwise be
 * hard to reach. That is on a phone, and when their normal position is below the first screenful.
 * @param {HTMLElement} controls
 */
function dock(controls) {
  const { classList } = document.documentElement;
  classList.toggle("docked", isPhone.matches);
  if (!isPhone.matches && controls.getBoundingClientRect().bottom + scrollY > innerHeight) classList.add("docked");
}

/**
 * Returns whether the focused control uses this key itself, so that the key is not a shortcut.
 * @param {EventTarget | null} target
 * @param {string} key
 * @returns {boolean}
 */
function usesKey(target, key) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, input:is([type=text], [type=number], [type=search])")) return true;
  // A menu keeps the focus after a choice, and has ↑ and ↓, so Space plays.
  return key === " " && target.matches("button, summary, input[type=checkbox]");
}

// A control gives up the focus after a mouse click. Otherwise Space would activate that control
// again, and would not play or pause. A click that came from the keyboard has a `detail` of 0.
document.addEventListener("click", ({ detail, target }) => {
  const control = target instanceof Element && target.closest("button, summary, input[type=checkbox]");
  if (detail > 0 && control instanceof HTMLElement) control.blur();
});

/**
 * @param {string} id
 * @param {string} name
 * @param {string} key
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
function button(id, name, key, action) {
  const made = element("button", { id, type: "button", "aria-label": name, title: `${name} (${key})` }, element("i"));
  made.addEventListener("click", action);
  return made;
}
