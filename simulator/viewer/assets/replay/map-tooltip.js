// Finds what is under the pointer on the map, and builds the map's tooltip.

import { element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { firstSeenAt } from "viewer/replay/coverage.js";
import { unseenCreatures, visibleCreatures } from "viewer/replay/painter.js";
import {
  BOAT,
  d,
  formatCell,
  formatClock,
  sameCell,
  snorkelers,
} from "viewer/replay/recording.js";
import { describeSpecies } from "viewer/replay/species.js";
import { state } from "viewer/replay/state.js";
import { score } from "viewer/replay/tally.js";
import { noteAt, visibleMarks } from "viewer/replay/thoughts.js";

/** @import { Camera, Pixel } from "viewer/replay/camera.js" */
/** @import { Cell, Creature, Snorkeler } from "viewer/replay/recording.js" */

/**
 * Anything that has a cell in each minute: a snorkeler, a creature or a mark.
 * @typedef {{track: {at: (minute: number) => Cell}}} Placed
 */

/** The pointer picks a snorkeler or a creature within this many pixels, however small the cells. */
const PICK_RADIUS = 10;
const MAX_CREATURE_LINES = 8;
const MAX_SNORKELER_LINES = 4;
const MAX_MARK_LINES = 4;

/**
 * Returns the snorkeler or creature that is nearest to a pixel, if any is near enough to pick.
 * @template {Placed} Mover
 * @param {Camera} camera
 * @param {Mover[]} movers
 * @param {Pixel} pixel
 * @returns {Mover | undefined}
 */
export function pickNearest(camera, movers, [x, y]) {
  let nearest;
  let nearestDistance = Math.max(PICK_RADIUS, camera.scale / 2);
  for (const mover of movers) {
    const [moverX, moverY] = camera.toPixel(mover.track.at(state.minute));
    const distance = Math.hypot(moverX - x, moverY - y);
    if (distance < nearestDistance) {
      nearest = mover;
      nearestDistance = distance;
    }
  }
  return nearest;
}

/**
 * Returns the marks on the map, in a form that `pickNearest` takes.
 * @returns {(Placed & {snorkeler: Snorkeler, text: string})[]}
 */
function placedMarks() {
  return visibleMarks().map((mark) => ({ ...mark, track: { at: () => mark.cell } }));
}

/**
 * Returns a line of the tooltip for each of the first items, and a last line that counts the rest.
 * @template Item
 * @param {Item[]} items
 * @param {number} limit the number of items to describe when there are too many
 * @param {string} plural the noun for the items, such as "creatures"
 * @param {(item: Item) => HTMLElement} describe
 * @returns {HTMLElement[]}
 */
function truncatedLines(items, limit, plural, describe) {
  // "and 1 more" would take as much room as the line that it replaces.
  if (items.length <= limit + 1) {
    return items.map(describe);
  }
  const rest = element("div", {}, `and ${items.length - limit} more ${plural}`);
  return [...items.slice(0, limit).map(describe), rest];
}

/**
 * @param {Creature} creature
 * @returns {HTMLElement}
 */
function creatureLine({ species, id }) {
  const name = element("strong", {}, `${species.name} #${id} `);
  return element("div", {}, glyphIcon(species.glyph), name, describeSpecies(species));
}

/**
 * @param {Creature} creature a creature that the selected snorkeler cannot see
 * @returns {HTMLElement}
 */
function unseenCreatureLine(creature) {
  const line = creatureLine(creature);
  line.append(", out of her sight");
  return line;
}

/**
 * @param {{snorkeler: Snorkeler, text: string}} mark
 * @returns {HTMLElement}
 */
function markLine({ snorkeler, text }) {
  return element("div", {}, element("strong", {}, `Marked by snorkeler ${snorkeler.index} `), text);
}

/**
 * @param {Snorkeler} snorkeler
 * @returns {HTMLElement}
 */
function snorkelerLine(snorkeler) {
  const name = element("strong", {}, `Snorkeler ${snorkeler.index} `);
  const points = `${formatNumber(score(snorkeler))} points`;
  const note = noteAt(snorkeler, state.minute).text;
  return element("div", {}, name, note ? `${points}, ${note}` : points);
}

/**
 * Returns the tooltip's first line, which names the cell and says when it was first seen.
 * @param {Cell} cell
 * @returns {HTMLElement}
 */
function cellLine(cell) {
  const name = `${sameCell(cell, BOAT) ? "The boat" : "Cell"} ${formatCell(cell)}`;
  const firstSeen = firstSeenAt(cell);
  const history = firstSeen === null ? "not seen yet" : `first seen at ${formatClock(firstSeen)}`;
  return element("div", { class: "muted" }, `${name}, ${history}`);
}

/**
 * Orders creatures with the dangerous ones first, and then by decreasing happiness.
 * @param {Creature} a
 * @param {Creature} b
 * @returns {number}
 */
function byImportance(a, b) {
  const dangerOrder = Number(b.species.dangerous) - Number(a.species.dangerous);
  return dangerOrder || b.species.happiness - a.species.happiness;
}

/**
 * Returns the lines of the tooltip for a pixel of the map. There are none outside the ocean.
 * @param {Camera} camera
 * @param {Pixel} pixel
 * @returns {Node[]}
 */
export function tooltipAt(camera, pixel) {
  const creatures = visibleCreatures();
  const unseen = unseenCreatures();
  const marks = placedMarks();
  const picked = pickNearest(camera, [...snorkelers, ...creatures, ...unseen, ...marks], pixel);
  const [x, y] = camera.toCell(pixel);
  /** @type {Cell} */
  const cell = picked ? picked.track.at(state.minute) : [Math.round(x), Math.round(y)];
  if (Math.abs(cell[0]) > d || Math.abs(cell[1]) > d) {
    return [];
  }

  /** @type {(mover: Placed) => boolean} */
  const isInCell = ({ track }) => sameCell(track.at(state.minute), cell);
  const creaturesHere = creatures.filter(isInCell).sort(byImportance);
  const unseenHere = unseen.filter(isInCell).sort(byImportance);
  const snorkelersHere = snorkelers.filter(isInCell);
  return [
    cellLine(cell),
    ...truncatedLines(creaturesHere, MAX_CREATURE_LINES, "creatures", creatureLine),
    ...truncatedLines(unseenHere, MAX_CREATURE_LINES, "creatures", unseenCreatureLine),
    ...truncatedLines(snorkelersHere, MAX_SNORKELER_LINES, "snorkelers", snorkelerLine),
    ...truncatedLines(marks.filter(isInCell), MAX_MARK_LINES, "marks", markLine),
  ];
}

/**
 * Returns the middle of each cell on the canvas that holds a snorkeler, a creature or a mark, from
 * west to east. The keyboard's cursor visits these pixels.
 * @param {Camera} camera
 * @returns {Pixel[]}
 */
export function occupiedPixels(camera) {
  /** @type {Map<string, Pixel>} */
  const distinct = new Map();
  const occupants = [...snorkelers, ...visibleCreatures(), ...unseenCreatures(), ...placedMarks()];
  for (const { track } of occupants) {
    const [x, y] = camera.toPixel(track.at(state.minute));
    if (x >= 0 && x <= camera.width && y >= 0 && y <= camera.height) {
      distinct.set(`${x},${y}`, [x, y]);
    }
  }
  return [...distinct.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
