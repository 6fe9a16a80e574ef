// Draws the things that both the replay and the editor show: creatures, danger zones and the boat.
//
// A species' symbol is called its glyph. The glyph's shape shows whether the species is dangerous,
// moving or fixed, so that colour is never the only cue.

import { color } from "reports/page.js";

/** The radius of the circle within which the SVG paths in this file are drawn. */
const PATH_RADIUS = 10;
/** The SVG paths for each category of species. The shapes of moving species face east. */
const SHAPES = {
  dangerous: [
    "M0-10L10 8H-10Z", // triangle
    "M-9-5L-5-9L0-4L5-9L9-5L4 0L9 5L5 9L0 4L-5 9L-9 5L-4 0Z", // cross
    "M0 10L10-8H-10Z", // inverted triangle
  ],
  moving: [
    "M11 0Q3-11-5-2L-11-6V6L-5 2Q3 11 11 0Z", // fish
    "M10 0L-1-10L-4-1L-11 0L-4 1L-1 10Z", // ray
    "M10 0L-8-8L-3 0L-8 8Z", // dart
  ],
  fixed: [
    "M0-10L3-4L10-3L5 2L6 9L0 6L-6 9L-5 2L-10-3L-3-4Z", // star
    "M-7-7H7V7H-7Z", // square
    "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z", // plus sign
    "M0-10L8 0L0 10L-8 0Z", // diamond
  ],
};
/** The names of the theme's colours for each category of species. */
const COLORS = {
  dangerous: ["c5", "c6"],
  moving: ["c1", "c2", "c3", "c0", "c7"],
  // These are the colours of `moving`, rotated so that the first species of each category differ.
  fixed: ["c3", "c0", "c7", "c1", "c2"],
};
const BOAT_SHAPE = "M-10 4H10L6 9H-6ZM1-11L8 2H1ZM-1-7V2H-7Z";
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * The symbol of one species.
 * @typedef {object} Glyph
 * @property {string} outline the shape, as an SVG path
 * @property {Path2D} path the same shape, for a canvas
 * @property {string} color the name of a colour of the theme
 * @property {boolean} turns whether the glyph is rotated to face the way that its creature swims
 */

/**
 * @param {{dangerous: boolean, moves: boolean}} species
 * @returns {keyof typeof SHAPES}
 */
function categoryOf({ dangerous, moves }) {
  if (dangerous) {
    return "dangerous";
  }
  return moves ? "moving" : "fixed";
}

/**
 * Returns a glyph for each species. A category's lists of shapes and colours differ in length, so
 * every combination of the two is used before a glyph repeats.
 * @param {{dangerous: boolean, moves: boolean}[]} allSpecies
 * @returns {Glyph[]}
 */
export function assignGlyphs(allSpecies) {
  const countsSoFar = { dangerous: 0, moving: 0, fixed: 0 };
  return allSpecies.map((species) => {
    const category = categoryOf(species);
    const position = countsSoFar[category]++;
    const shapes = SHAPES[category];
    const colors = COLORS[category];
    const outline = shapes[position % shapes.length];
    return {
      outline,
      path: new Path2D(outline),
      color: colors[position % colors.length],
      turns: category === "moving",
    };
  });
}

/**
 * Draws a glyph on a canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Glyph} glyph
 * @param {[number, number]} centre in pixels
 * @param {number} radius in pixels
 * @param {number} [angle] the glyph's heading, in radians clockwise from east
 */
export function drawGlyph(context, glyph, [x, y], radius, angle = 0) {
  const scaledCos = (Math.cos(angle) * radius) / PATH_RADIUS;
  const scaledSin = (Math.sin(angle) * radius) / PATH_RADIUS;
  context.save();
  context.transform(scaledCos, scaledSin, -scaledSin, scaledCos, x, y);
  context.fillStyle = color(glyph.color);
  context.fill(glyph.path);
  context.restore();
}

/**
 * Creates a small SVG icon of a glyph, to show beside a species' name.
 * @param {Glyph} glyph
 * @returns {SVGElement}
 */
export function glyphIcon(glyph) {
  const path = document.createElementNS(SVG_NAMESPACE, "path");
  path.setAttribute("d", glyph.outline);
  path.style.fill = `var(--${glyph.color})`;

  const icon = document.createElementNS(SVG_NAMESPACE, "svg");
  icon.setAttribute("viewBox", "-11 -11 22 22");
  icon.classList.add("glyph");
  icon.append(path);
  return icon;
}

/**
 * Begins a new path on the canvas that covers the cells of a footprint, such as a danger zone.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} footprint see `Footprint` in src/footprint.rs
 * @param {[number, number]} centre the middle of the central cell, in pixels
 * @param {number} cellPixels the side of a cell, in pixels
 */
export function traceFootprint(context, footprint, [x, y], cellPixels) {
  context.beginPath();
  // The footprint is the union of one centred rectangle for each of its rows.
  for (let rowsAway = 0; rowsAway < footprint.length; rowsAway++) {
    const reach = footprint[rowsAway];
    const left = x - (reach + 0.5) * cellPixels;
    const top = y - (rowsAway + 0.5) * cellPixels;
    context.rect(left, top, (2 * reach + 1) * cellPixels, (2 * rowsAway + 1) * cellPixels);
  }
}

/**
 * Draws the boat on a canvas, with an outline that separates it from whatever lies beneath.
 * @param {CanvasRenderingContext2D} context
 * @param {[number, number]} centre in pixels
 * @param {number} radius in pixels
 */
export function drawBoat(context, [x, y], radius) {
  const boat = new Path2D(BOAT_SHAPE);
  const scale = radius / PATH_RADIUS;
  context.save();
  context.transform(scale, 0, 0, scale, x, y);
  context.strokeStyle = color("explored");
  context.lineWidth = 3;
  context.lineJoin = "round";
  context.stroke(boat);
  context.fillStyle = color("accent");
  context.fill(boat);
  context.restore();
}
