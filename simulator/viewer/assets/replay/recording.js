// The recorded dive, unpacked from what `src/recording.rs` wrote.

import { readData } from "reports/page.js";
import { assignGlyphs } from "viewer/glyphs.js";

/** @typedef {[x: number, y: number]} Cell */
/** @typedef {[x: number, y: number, steps: string]} PackedTrack */

/**
 * @type {{
 *   d: number, r: number, last: number, ceiling: number, ceilingByCount: number[],
 *   sight: number[], danger: number[], texts: string[],
 *   species: {name: string, happiness: number, dangerous: boolean, moves: boolean, count: number}[],
 *   creatures: [species: number, id: number, track: PackedTrack][],
 *   snorkelers: {track: PackedTrack, letters: string, notes: [minute: number, text: number, goal: Cell | null][]}[],
 *   events: [minute: number, snorkeler: number, creature: number, earned: number, lost: number][],
 *   words: [minute: number, sender: number, letters: string, species: number, id: number | null, cell: Cell | null][],
 * }}
 */
const packed = readData("recording");
/** @type {(number | null)[]} */
const rescues = readData("rescues");
/** Letters before this minute are the team's sound check. @type {number} */
export const firstMinute = readData("first-minute");

/** How many minutes a glide between cells may take. It changes only the animation. */
const LONGEST_GLIDE = 3;

/** Someone's cell in every minute. */
export class Track {
  #cells;

  /** @param {PackedTrack} track */
  constructor([x, y, steps]) {
    this.#cells = new Int16Array(2 * steps.length + 2);
    this.#cells.set([x, y]);
    for (let minute = 0; minute < steps.length; minute++) {
      const digit = Number(steps[minute]);
      this.#cells[2 * minute + 2] = this.#cells[2 * minute] + Math.floor(digit / 3) - 1;
      this.#cells[2 * minute + 3] = this.#cells[2 * minute + 1] + (digit % 3) - 1;
    }
  }

  /**
   * @param {number} minute
   * @returns {Cell}
   */
  at(minute) {
    const place = Math.max(0, Math.min(2 * minute, this.#cells.length - 2));
    return [this.#cells[place], this.#cells[place + 1]];
  }

  /**
   * @param {number} minute
   * @returns {boolean}
   */
  arrivesAt(minute) {
    return !sameCell(this.at(minute), this.at(minute - 1));
  }

  /**
   * Where to draw it: between cells while playing, and on the recorded cell when paused.
   * @param {number} minute
   * @param {number} fraction
   * @returns {Cell}
   */
  glide(minute, fraction) {
    const [x, y] = this.at(minute);
    if (fraction === 0) return [x, y];
    let end = minute + 1;
    while (end < minute + LONGEST_GLIDE && !this.arrivesAt(end)) end++;
    let start = minute;
    while (start > Math.max(0, end - LONGEST_GLIDE) && !this.arrivesAt(start)) start--;
    const progress = (minute + fraction - start) / (end - start);
    const [toX, toY] = this.at(end);
    return [x + (toX - x) * progress, y + (toY - y) * progress];
  }

  /**
   * @param {number} minute
   * @returns {number} the way it is swimming, clockwise from east
   */
  angle(minute) {
    const [[x, y], [toX, toY]] = [this.at(minute - 1), this.at(minute + 2)];
    return Math.atan2(y - toY, toX - x);
  }
}

/** `sight` and `danger` say how far each reaches sideways, by the number of rows from its centre. */
export const { d, r, last, ceiling, ceilingByCount, sight, danger } = packed;

const glyphs = assignGlyphs(packed.species);
export const species = packed.species.map((one, index) => ({ ...one, index, glyph: glyphs[index] }));
export const creatures = packed.creatures.map(([kind, id, track]) => ({ kind: species[kind], id, track: new Track(track) }));
export const snorkelers = packed.snorkelers.map(({ track, letters, notes }, index) => ({
  index,
  track: new Track(track),
  letters,
  notes: notes.map(([minute, text, goal]) => ({ minute, text: packed.texts[text], goal })),
  /** Null if she got back to the boat. */
  rescue: rescues[index],
}));
export const events = packed.events.map(([minute, snorkeler, creature, earned, lost]) => ({
  minute,
  snorkeler: snorkelers[snorkeler],
  creature: creatures[creature],
  earned,
  lost,
}));
export const words = packed.words.map(([minute, sender, letters, kind, id, cell]) => ({
  minute,
  sender: snorkelers[sender],
  letters,
  kind: species[kind],
  id,
  cell,
}));

/** @typedef {(typeof species)[number]} Species */
/** @typedef {(typeof creatures)[number]} Creature */
/** @typedef {(typeof snorkelers)[number]} Snorkeler */
/** @typedef {(typeof events)[number]} ScoreEvent */
/** @typedef {(typeof words)[number]} Word */

/**
 * @param {Cell} a
 * @param {Cell} b
 * @returns {boolean}
 */
export function sameCell(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * @param {Cell} from
 * @param {Cell} to
 * @returns {boolean}
 */
export function inSight(from, to) {
  return Math.abs(to[0] - from[0]) <= (sight[Math.abs(to[1] - from[1])] ?? -1);
}

/**
 * @param {Snorkeler} snorkeler
 * @param {number} minute
 * @returns {{text: string, goal: Cell | null}}
 */
export function noteAt({ notes }, minute) {
  return notes[countUntil(notes, minute) - 1] ?? { text: "", goal: null };
}

/**
 * @param {{minute: number}[]} list in order of time
 * @param {number} minute
 * @returns {number} how many entries are from that minute or before
 */
export function countUntil(list, minute) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle].minute <= minute) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {number} minute
 * @returns {string}
 */
export function formatClock(minute) {
  return `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}`;
}

/**
 * @param {string} text a minute, as 120 or as 2:00
 * @returns {number} NaN for any other text
 */
export function parseClock(text) {
  const [, hours, minutes] = /^(\d+):([0-5]\d)$/.exec(text) ?? [];
  return hours ? 60 * Number(hours) + Number(minutes) : Number(text);
}

/**
 * @param {Cell} cell
 * @returns {string}
 */
export function formatCell([x, y]) {
  return `(${x}, ${y})`.replaceAll("-", "−");
}
