// Draws a scene on the hexagonal board. The unit of length is the distance between two cells.

import { color, seriesColor } from "reports/page.js";

/**
 * @typedef {import("submarines/scene.js").Replay} Replay
 * @typedef {import("submarines/scene.js").Scene} Scene
 * @typedef {import("reports/details.js").Pixel} Pixel
 * @typedef {CanvasRenderingContext2D} Context
 */

const ROW_HEIGHT = Math.sqrt(3) / 2;
const CORNER = 1 / Math.sqrt(3);
const SIXTH = Math.PI / 3;
const FADED_AFTER_TURNS = 12;

/**
 * @param {number} width
 * @param {number} height
 * @returns {number} pixels between two cells
 */
function scale(width, height) {
  return Math.min(width / 13.2, height / (12 * ROW_HEIGHT + 1.4));
}

/**
 * @param {[number, number]} cell
 * @returns {[number, number]}
 */
function centre([q, r]) {
  return [q + r / 2, r * ROW_HEIGHT];
}

/**
 * @param {Replay} replay
 * @param {HTMLElement} canvas
 * @returns {Pixel[]} the middle of each cell
 */
export function cellPixels({ cells }, { clientWidth: width, clientHeight: height }) {
  const unit = scale(width, height);
  return cells.map(centre).map(([x, y]) => [width / 2 + x * unit, height / 2 + y * unit]);
}

/**
 * @param {Replay} replay
 * @param {HTMLElement} canvas
 * @param {Pixel} pixel
 * @returns {number} the cell there, or -1
 */
export function cellAt(replay, canvas, [x, y]) {
  const reach = scale(canvas.clientWidth, canvas.clientHeight) / 2;
  return cellPixels(replay, canvas).findIndex(([cellX, cellY]) => Math.hypot(cellX - x, cellY - y) <= reach);
}

/**
 * @param {Context} context
 * @param {number} width
 * @param {number} height
 * @param {Replay} replay
 * @param {Scene} scene
 */
export function drawChart(context, width, height, { cells, areas }, { boats, shots, sightings, marks }) {
  const unit = scale(width, height);
  context.translate(width / 2, height / 2);
  context.scale(unit, unit);
  context.lineWidth = 0.06;
  context.lineCap = "round";
  /** @type {(cell: number, ink: string, opacity: number, draw: () => void) => void} */
  const at = (cell, ink, opacity, draw) => {
    context.save();
    context.translate(...centre(cells[cell]));
    Object.assign(context, { fillStyle: ink, strokeStyle: ink, globalAlpha: opacity });
    context.beginPath();
    draw();
    context.restore();
  };
  const hexagon = () => fillPolygon(context, 6, () => 0.94 * CORNER);

  for (const cell of cells.keys()) at(cell, color("well"), 1, hexagon);
  for (const { submarine, area } of new Map(marks.map((mark) => [`${mark.submarine} ${mark.area}`, mark])).values()) {
    for (const cell of area === undefined ? [] : areas[area]) at(cell, seriesColor(submarine), 0.18, hexagon);
  }
  for (const { kind, cell } of marks) {
    if (kind !== "blast" || cell === undefined) continue;
    at(cell, color("bad"), 0.6, () => fillPolygon(context, 20, (corner) => (corner % 2 ? 0.3 : 0.6)));
  }
  for (const { submarine, from, to } of shots) {
    const [[fromX, fromY], [toX, toY]] = [centre(cells[from]), centre(cells[to])];
    at(to, seriesColor(submarine), 1, () => drawShot(context, fromX - toX, fromY - toY));
  }
  for (const piece of [...sightings, ...boats]) {
    const sharing = [...sightings, ...boats].filter(({ cell }) => cell === piece.cell);
    const opacity = "age" in piece && !piece.sunk ? Math.max(0.3, 1 - piece.age / FADED_AFTER_TURNS) : 1;
    at(piece.cell, seriesColor(piece.submarine), opacity, () => {
      if (sharing.length > 1) makeRoom(context, sharing.indexOf(piece) / sharing.length);
      if ("age" in piece ? piece.sunk : !piece.afloat) drawWreck(context, piece.submarine);
      else if ("age" in piece) drawSighting(context, piece.submarine);
      else drawBoat(context, piece.submarine, piece.heading);
    });
  }
}

/**
 * Shrinks what is drawn next, and moves it to one side of a cell that it shares.
 * @param {Context} context
 * @param {number} turns which side, as a share of a full turn
 */
function makeRoom(context, turns) {
  context.translate(0.25 * Math.cos(2 * Math.PI * turns), 0.25 * Math.sin(2 * Math.PI * turns));
  context.scale(0.7, 0.7);
}

/**
 * @param {Context} context
 * @param {number} submarine
 */
function drawSighting(context, submarine) {
  context.arc(0, 0, 0.32, 0, 2 * Math.PI);
  context.stroke();
  drawNumber(context, submarine, color("text"));
}

/**
 * @param {Context} context
 * @param {number} corners
 * @param {(corner: number) => number} radius
 */
function fillPolygon(context, corners, radius) {
  for (let corner = 0; corner < corners; corner += 1) {
    const angle = (2 * Math.PI * corner) / corners;
    context.lineTo(radius(corner) * Math.sin(angle), radius(corner) * Math.cos(angle));
  }
  context.fill();
}

/**
 * A ring on the target, and a dashed line back to the firer.
 * @param {Context} context
 * @param {number} x
 * @param {number} y
 */
function drawShot(context, x, y) {
  context.arc(0, 0, 0.42, 0, 2 * Math.PI);
  context.stroke();
  context.beginPath();
  context.setLineDash([0.1, 0.16]);
  context.moveTo(0, 0);
  context.lineTo(x, y);
  context.stroke();
}

/**
 * @param {Context} context
 * @param {number} submarine
 * @param {number} heading
 */
function drawBoat(context, submarine, heading) {
  const angle = heading * SIXTH;
  context.arc(0, 0, 0.28, angle + SIXTH, angle - SIXTH);
  context.lineTo(0.56 * Math.cos(angle), 0.56 * Math.sin(angle));
  context.fill();
  drawNumber(context, submarine, color("card"));
}

/**
 * @param {Context} context
 * @param {number} submarine
 */
function drawWreck(context, submarine) {
  for (const side of [-0.28, 0.28]) {
    context.moveTo(side, -0.28);
    context.lineTo(-side, 0.28);
  }
  context.stroke();
  drawNumber(context, submarine, color("text"));
}

/**
 * @param {Context} context
 * @param {number} number
 * @param {string} ink
 */
function drawNumber(context, number, ink) {
  // Browsers round a font of less than a pixel, so it is set large and scaled down.
  context.scale(0.02, 0.02);
  Object.assign(context, { fillStyle: ink, font: "700 18px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  context.fillText(String(number), 0, 1);
}
