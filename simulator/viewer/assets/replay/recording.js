// Unpacks the recorded dive that is embedded in the page. src/recording.rs writes the data, and
// describes its format.

import { readData } from "reports/page.js";
import { assignGlyphs } from "viewer/glyphs.js";

/** @import { Glyph } from "viewer/glyphs.js" */

/**
 * A position in the ocean, relative to the boat. x grows to the east, and y to the north.
 * @typedef {[x: number, y: number]} Cell
 */

/**
 * @typedef {object} Species
 * @property {number} index the species' position on the board
 * @property {string} name
 * @property {number} happiness
 * @property {boolean} dangerous
 * @property {boolean} moves
 * @property {number} count the number of its creatures in this dive
 * @property {Glyph} glyph
 */

/**
 * @typedef {object} Creature
 * @property {Species} species
 * @property {number} id the creature's number within its species
 * @property {Track} track
 */

/**
 * @typedef {object} Snorkeler
 * @property {number} index
 * @property {Track} track
 * @property {string} letters the letter that she presses in each minute, or a space for none
 * @property {number | null} rescue her rescue penalty, or null if she got back to the boat
 */

/**
 * A payment or a danger penalty, or both, between one snorkeler and one creature.
 * @typedef {object} ScoreEvent
 * @property {number} minute
 * @property {Snorkeler} snorkeler
 * @property {Creature} creature
 * @property {number} earned the points that she earned
 * @property {number} lost the points that she lost, as a positive amount
 */

/**
 * A run of letters that the team's convention decodes into a report of a creature.
 * @typedef {object} Word
 * @property {number} minute the minute of the word's first letter
 * @property {Snorkeler} sender
 * @property {string} letters
 * @property {Species} species the species that the word reports
 * @property {number | null} id the creature's id, if the word gives it
 * @property {Cell | null} cell the creature's cell, if the word gives it
 */

/** @typedef {[x: number, y: number, steps: string]} PackedTrack */
/**
 * @typedef {[
 *   minute: number, sender: number, letters: string,
 *   species: number, id: number | null, cell: Cell | null,
 * ]} PackedWord
 */

/**
 * @type {{
 *   d: number, r: number, last: number, ceiling: number, ceilingByCount: number[],
 *   sight: number[], danger: number[],
 *   species: Omit<Species, "index" | "glyph">[],
 *   creatures: [species: number, id: number, track: PackedTrack][],
 *   snorkelers: {track: PackedTrack, letters: string}[],
 *   events: [minute: number, snorkeler: number, creature: number, earned: number, lost: number][],
 *   words: PackedWord[],
 * }}
 */
const packed = readData("recording");
/** @type {(number | null)[]} */
const rescues = readData("rescues");

/**
 * The first minute in which a word may begin. Earlier letters test whether the iSnork is muted.
 * @type {number}
 */
export const firstWordMinute = readData("first-minute");

/** @type {Cell} */
export const BOAT = [0, 0];

/** The animation spreads one step over at most this many minutes. */
const MAX_STEP_MINUTES = 3;

/** The cell of one snorkeler or creature in every minute of the dive. */
export class Track {
  /** The x and y of minute 0, then those of minute 1, and so on up to the last step. */
  #coordinates;

  /** @param {PackedTrack} track */
  constructor([startX, startY, steps]) {
    this.#coordinates = new Int16Array(2 * (steps.length + 1));
    this.#coordinates.set([startX, startY]);

    let x = startX;
    let y = startY;
    for (let minute = 1; minute <= steps.length; minute++) {
      // A step's digit is 3(dx + 1) + (dy + 1).
      const digit = Number(steps[minute - 1]);
      x += Math.floor(digit / 3) - 1;
      y += (digit % 3) - 1;
      this.#coordinates[2 * minute] = x;
      this.#coordinates[2 * minute + 1] = y;
    }
  }

  /**
   * Returns the cell in a minute. A minute outside the dive gives the first or the last cell.
   * @param {number} minute
   * @returns {Cell}
   */
  at(minute) {
    const index = Math.max(0, Math.min(2 * minute, this.#coordinates.length - 2));
    return [this.#coordinates[index], this.#coordinates[index + 1]];
  }

  /**
   * Returns whether the track enters a new cell in this minute.
   * @param {number} minute
   * @returns {boolean}
   */
  arrivesAt(minute) {
    return !sameCell(this.at(minute), this.at(minute - 1));
  }

  /**
   * Returns the position to draw. While the replay plays, the position moves smoothly between
   * cells. While the replay is paused, `fraction` is 0 and the position is the recorded cell.
   * @param {number} minute
   * @param {number} fraction the progress towards the next minute, from 0 to 1
   * @returns {Cell}
   */
  interpolate(minute, fraction) {
    const [x, y] = this.at(minute);
    if (fraction === 0) {
      return [x, y];
    }

    // A step takes several minutes, so find the minutes in which the current step ends and starts.
    let end = minute + 1;
    while (end < minute + MAX_STEP_MINUTES && !this.arrivesAt(end)) {
      end++;
    }
    let start = minute;
    while (start > Math.max(0, end - MAX_STEP_MINUTES) && !this.arrivesAt(start)) {
      start--;
    }

    const progress = (minute + fraction - start) / (end - start);
    const [endX, endY] = this.at(end);
    return [x + (endX - x) * progress, y + (endY - y) * progress];
  }

  /**
   * Returns the direction of travel around this minute, in radians clockwise from east.
   * @param {number} minute
   * @returns {number}
   */
  heading(minute) {
    const [fromX, fromY] = this.at(minute - 1);
    const [toX, toY] = this.at(minute + 2);
    return Math.atan2(fromY - toY, toX - fromX);
  }
}

// `Recording` in src/recording.rs describes these values.
export const { d, r, last: lastMinute, ceiling, ceilingByCount, sight, danger } = packed;

const glyphs = assignGlyphs(packed.species);

/** @type {Species[]} */
export const allSpecies = packed.species.map((species, index) => ({
  ...species,
  index,
  glyph: glyphs[index],
}));

/** @type {Creature[]} */
export const creatures = packed.creatures.map(([speciesIndex, id, track]) => ({
  species: allSpecies[speciesIndex],
  id,
  track: new Track(track),
}));

/** @type {Snorkeler[]} */
export const snorkelers = packed.snorkelers.map(({ track, letters }, index) => ({
  index,
  track: new Track(track),
  letters,
  rescue: rescues[index],
}));

/**
 * The payments and penalties, in order of time.
 * @type {ScoreEvent[]}
 */
export const events = packed.events.map(([minute, snorkeler, creature, earned, lost]) => ({
  minute,
  snorkeler: snorkelers[snorkeler],
  creature: creatures[creature],
  earned,
  lost,
}));

/** @type {Word[]} */
export const words = packed.words.map(([minute, sender, letters, speciesIndex, id, cell]) => ({
  minute,
  sender: snorkelers[sender],
  letters,
  species: allSpecies[speciesIndex],
  id,
  cell,
}));

/**
 * @param {Cell} a
 * @param {Cell} b
 * @returns {boolean}
 */
export function sameCell(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * Returns whether a snorkeler in the cell `from` can see the cell `to`.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {boolean}
 */
export function inSight(from, to) {
  const columnsAway = Math.abs(to[0] - from[0]);
  const rowsAway = Math.abs(to[1] - from[1]);
  return rowsAway < sight.length && columnsAway <= sight[rowsAway];
}

/**
 * Counts the items that happen in or before a minute, by binary search.
 * @param {{minute: number}[]} items a list in order of time
 * @param {number} minute
 * @returns {number}
 */
export function countUntil(items, minute) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].minute <= minute) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * Formats a minute of the dive as hours and minutes, such as "2:05".
 * @param {number} minute
 * @returns {string}
 */
export function formatClock(minute) {
  return `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}`;
}

/**
 * Parses a minute of the dive that is written as "120" or as "2:00". Other text gives NaN.
 * @param {string} text
 * @returns {number}
 */
export function parseClock(text) {
  const match = /^(\d+):([0-5]\d)$/.exec(text);
  if (!match) {
    return Number(text);
  }
  const [, hours, minutes] = match;
  return 60 * Number(hours) + Number(minutes);
}

/**
 * Formats a cell with typographic minus signs, such as "(4, −3)".
 * @param {Cell} cell
 * @returns {string}
 */
export function formatCell([x, y]) {
  return `(${x}, ${y})`.replaceAll("-", "−");
}
