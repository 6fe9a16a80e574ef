// The playback controls of a replay: play and pause, single steps, a time slider and a speed menu.
// Each control works with the pointer and with the keyboard.

import { Address, wordField } from "reports/address.js";
import { element } from "reports/page.js";

/** @import { Field } from "reports/address.js" */

/** The choices in the speed menu, as multiples of the normal speed. */
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** The number of frames that an arrow key moves while Shift is held. */
const LONG_STEP = 10;
/** The most real time that one animation step may account for, in seconds. */
const MAX_STEP_SECONDS = 0.25;
/** A selector for the controls that Space activates while they have the focus. */
const ACTIVATED_BY_SPACE = "button, summary, input[type=checkbox]";
const phoneWidth = matchMedia("(width < 700px)");

/**
 * Describes a replay to the playback controls. A *frame* is one step of the game, such as a minute.
 * @typedef {object} PlaybackOptions
 * @property {number} last the number of the last frame. The first frame is 0.
 * @property {number} rate the number of frames a second at normal speed
 * @property {(frame: number) => string} label returns a frame's caption, such as "Round 12 of 80"
 * @property {(frame: number, fraction: number) => void} show draws a frame. During play, `fraction`
 *   runs from 0 to 1 as time advances to the next frame, so that movement can be interpolated.
 * @property {{write: (frame: number) => string, read: (text: string) => number}} [time]
 *   converts between a frame and its text in the URL, which by default is the frame's number.
 *   `read` returns NaN for invalid text.
 * @property {Record<string, Field>} [choices] further state to keep in the URL, by name
 * @property {Record<string, () => void>} [keys] further keyboard shortcuts, by key in lower case
 */

/** The playback controls of a replay. They own the current time, and keep it in the page's URL. */
export class Playback {
  #options;
  /** The current time, in frames. It has a fractional part while the replay is playing. */
  #time = 0;
  /** The id of the pending animation request, or 0 while the replay is paused. */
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
    this.#address = new Address({ t: this.#timeField(), ...options.choices, speed: this.#speedField() });

    this.#playButton = iconButton("play", "Play", "Space", () => this.toggle());
    this.#playButton.className = "primary";
    this.#scrubber = element("input", { id: "scrub", type: "range", max: options.last, "aria-label": "Time" });
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    const speeds = SPEEDS.map((factor) => new Option(`${factor}×`, String(factor)));
    this.#speed = element("select", { id: "speed", "aria-label": "Speed", title: "Speed ([ and ])" }, ...speeds);
    this.#speed.addEventListener("change", () => this.#address.update());

    container.classList.add("playback");
    container.append(
      iconButton("to-start", "Go to the start", "Home", () => this.seek(0)),
      iconButton("step-back", "Step back", "←", () => this.seek(this.frame - 1)),
      this.#playButton,
      iconButton("step-forward", "Step forward", "→", () => this.seek(this.frame + 1)),
      iconButton("to-end", "Go to the end", "End", () => this.seek(options.last)),
      this.#speed,
      this.#address.linkButton(),
      this.#scrubber,
      this.#label,
    );

    document.addEventListener("keydown", (event) => this.#handleKey(event));
    this.#address.follow();
    addEventListener("resize", () => updateDocking(container));
    updateDocking(container);
  }

  /** Updates the URL. Call this after the value of one of the `choices` has changed. */
  choiceChanged() {
    this.#address.update();
  }

  /**
   * Creates the field that keeps the playback speed in the URL.
   * @returns {Field}
   */
  #speedField() {
    const get = () => this.#speed.value;
    const set = (/** @type {string} */ value) => {
      this.#speed.value = value;
    };
    return wordField(SPEEDS.map(String), "1", get, set);
  }

  /**
   * Creates the field that keeps the current frame in the URL.
   * @returns {Field}
   */
  #timeField() {
    const { last } = this.#options;
    const { read, write } = this.#options.time ?? { read: Number, write: String };
    return {
      expected: `from ${write(0)} to ${write(last)}`,
      get: () => (this.frame ? write(this.frame) : ""),
      set: (text) => {
        const frame = text ? read(text) : 0;
        this.seek(Number.isNaN(frame) ? 0 : frame);
        return frame >= 0 && frame <= last;
      },
    };
  }

  /**
   * The number of the frame that is currently shown.
   * @returns {number}
   */
  get frame() {
    return Math.floor(this.#time);
  }

  /**
   * Pauses the replay and shows `frame`. A frame that is out of range gives the first or last frame.
   * @param {number} frame
   */
  seek(frame) {
    cancelAnimationFrame(this.#animation);
    this.#animation = 0;
    this.#playButton.ariaLabel = "Play";
    this.#moveTo(Math.round(frame));
  }

  /** Switches between playing and paused. Playing from the last frame restarts the replay. */
  toggle() {
    if (this.#animation) {
      this.seek(this.frame);
      return;
    }

    if (this.frame === this.#options.last) this.#moveTo(0);
    this.#playButton.ariaLabel = "Pause";

    let previousTick = performance.now();
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no animation frames. The limit stops a jump ahead when it is shown again.
      const seconds = Math.min((now - previousTick) / 1000, MAX_STEP_SECONDS);
      previousTick = now;

      const time = this.#time + seconds * this.#options.rate * Number(this.#speed.value);
      this.#animation = requestAnimationFrame(tick);
      if (time < this.#options.last) this.#moveTo(time);
      else this.seek(this.#options.last);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  /**
   * Sets the current time, draws the frame, and updates the controls and the URL.
   * @param {number} time in frames
   */
  #moveTo(time) {
    this.#time = Math.max(0, Math.min(time, this.#options.last));
    const label = this.#options.label(this.frame);
    this.#scrubber.valueAsNumber = this.frame;
    if (this.#label.value !== label) {
      this.#label.value = label;
      this.#scrubber.ariaValueText = label;
    }
    this.#options.show(this.frame, this.#time - this.frame);
    this.#address.update();
  }

  /**
   * Moves up or down the speed menu, and stops at either end.
   * @param {number} steps positive for faster, and negative for slower
   */
  #changeSpeed(steps) {
    const index = this.#speed.selectedIndex + steps;
    this.#speed.selectedIndex = Math.max(0, Math.min(index, SPEEDS.length - 1));
    this.#address.update();
  }

  /**
   * Runs the keyboard shortcut for a key press, unless something else has a claim on the key.
   * @param {KeyboardEvent} event
   */
  #handleKey(event) {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.defaultPrevented || hasModifier || usesKey(event.target, event.key)) return;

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
function updateDocking(controls) {
  const { classList } = document.documentElement;
  if (phoneWidth.matches) {
    classList.add("docked");
    return;
  }

  // The controls must be undocked before their normal position can be measured.
  classList.remove("docked");
  const normalBottom = controls.getBoundingClientRect().bottom + scrollY;
  if (normalBottom > innerHeight) classList.add("docked");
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
  // A menu does not claim Space. It keeps the focus after a choice, and ↑ and ↓ can operate it, so
  // Space is more useful for play and pause.
  return key === " " && target.matches(ACTIVATED_BY_SPACE);
}

// A control gives up the focus after a mouse click. Otherwise Space would activate that control
// again, and would not play or pause. A click that came from the keyboard has a `detail` of 0.
document.addEventListener("click", ({ detail, target }) => {
  if (detail === 0 || !(target instanceof Element)) return;
  const control = target.closest(ACTIVATED_BY_SPACE);
  if (control instanceof HTMLElement) control.blur();
});

/**
 * Creates a playback button. Its icon is an empty `<i>`, which playback.css shapes by the button's id.
 * @param {string} id
 * @param {string} name the name for screen readers and for the button's tooltip
 * @param {string} key the keyboard shortcut, which the tooltip mentions
 * @param {() => void} action is called when the button is clicked
 * @returns {HTMLButtonElement}
 */
function iconButton(id, name, key, action) {
  const button = element("button", { id, type: "button", "aria-label": name, title: `${name} (${key})` }, element("i"));
  button.addEventListener("click", action);
  return button;
}
