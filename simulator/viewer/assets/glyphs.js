// How species look. Shape says what kind a species is, so that colour is never the only cue.

import { color } from "reports/page.js";

/** Outlines within a circle of radius 10. Movers face east. */
const SHAPES = {
  dangerous: ["M0-10L10 8H-10Z", "M-9-5L-5-9L0-4L5-9L9-5L4 0L9 5L5 9L0 4L-5 9L-9 5L-4 0Z", "M0 10L10-8H-10Z"],
  moving: ["M11 0Q3-11-5-2L-11-6V6L-5 2Q3 11 11 0Z", "M10 0L-1-10L-4-1L-11 0L-4 1L-1 10Z", "M10 0L-8-8L-3 0L-8 8Z"],
  fixed: [
    "M0-10L3-4L10-3L5 2L6 9L0 6L-6 9L-5 2L-10-3L-3-4Z",
    "M-7-7H7V7H-7Z",
    "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z",
    "M0-10L8 0L0 10L-8 0Z",
  ],
};
const HARMLESS_COLORS = ["c1", "c2", "c3", "c0", "c7"];
const DANGEROUS_COLORS = ["c5", "c6"];

/** @typedef {{outline: string, path: Path2D, color: string, turns: boolean}} Glyph */

/**
 * A glyph for each species. Shapes and colours cycle at different rates, so repeats come late.
 * @param {{dangerous: boolean, moves: boolean}[]} species
 * @returns {Glyph[]}
 */
export function assignGlyphs(species) {
  const used = { dangerous: 0, moving: 0, fixed: 0 };
  return species.map(({ dangerous, moves }) => {
    const harmlessKind = moves ? "moving" : "fixed";
    const kind = dangerous ? "dangerous" : harmlessKind;
    const turn = used[kind]++;
    const outline = SHAPES[kind][turn % SHAPES[kind].length];
    const colors = dangerous ? DANGEROUS_COLORS : HARMLESS_COLORS;
    const shade = (turn + (kind === "fixed" ? 2 : 0)) % colors.length;
    return { outline, path: new Path2D(outline), color: colors[shade], turns: kind === "moving" };
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Glyph} glyph
 * @param {[number, number]} centre
 * @param {number} radius
 * @param {number} [angle] clockwise from east
 */
export function drawGlyph(context, glyph, [x, y], radius, angle = 0) {
  const [cos, sin] = [(Math.cos(angle) * radius) / 10, (Math.sin(angle) * radius) / 10];
  context.save();
  context.transform(cos, sin, -sin, cos, x, y);
  context.fillStyle = color(glyph.color);
  context.fill(glyph.path);
  context.restore();
}

/**
 * @param {Glyph} glyph
 * @returns {SVGElement}
 */
export function glyphIcon(glyph) {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "-11 -11 22 22");
  icon.classList.add("glyph");
  const path = icon.appendChild(document.createElementNS(namespace, "path"));
  path.setAttribute("d", glyph.outline);
  path.style.fill = `var(--${glyph.color})`;
  return icon;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {[number, number]} centre
 * @param {number} radius
 */
export function drawBoat(context, [x, y], radius) {
  const boat = new Path2D("M-10 4H10L6 9H-6ZM1-11L8 2H1ZM-1-7V2H-7Z");
  context.save();
  context.transform(radius / 10, 0, 0, radius / 10, x, y);
  context.strokeStyle = color("explored");
  context.lineWidth = 3;
  context.lineJoin = "round";
  context.stroke(boat);
  context.fillStyle = color("accent");
  context.fill(boat);
  context.restore();
}
