// Draws a scene on the hexagonal board. Unless a comment says pixels, the unit of length is the
// distance between the centres of two neighbouring cells.

import { color, seriesColor } from "reports/page.js";

/**
 * @typedef {import("submarines/scene.js").Replay} Replay
 * @typedef {import("submarines/scene.js").Scene} Scene
 * @typedef {import("submarines/scene.js").Boat | import("submarines/scene.js").Sighting} Piece
 * @typedef {import("reports/details.js").Pixel} Pixel
 * @typedef {CanvasRenderingContext2D} Context
 */

/** The vertical distance between two rows of cells. */
const ROW_HEIGHT = Math.sqrt(3) / 2;
/** The distance from a cell's centre to its corners. */
const CORNER = 1 / Math.sqrt(3);
/** The angle between two neighbouring headings, in radians. */
const SIXTH = Math.PI / 3;
/** The number of turns in which a sighting would fade away, if `LEAST_OPACITY` did not stop it. */
const FADED_AFTER_TURNS = 12;
const LEAST_OPACITY = 0.3;

/**
 * Returns the largest scale at which the board fits a canvas of this size in pixels.
 * @param {number} width
 * @param {number} height
 * @returns {number} the distance between two neighbouring cells, in pixels
 */
function scale(width, height) {
  // The board is 13 cells wide and has 13 rows. The rest is a margin.
  return Math.min(width / 13.2, height / (12 * ROW_HEIGHT + 1.4));
}

/**
 * Converts a cell's `(q, r)` coordinates to the `(x, y)` of its centre, with the board's centre at 0.
 * @param {[number, number]} cell
 * @returns {[number, number]}
 */
function centre([q, r]) {
  return [q + r / 2, r * ROW_HEIGHT];
}

/**
 * Returns where each cell is on the canvas.
 * @param {Replay} replay
 * @param {HTMLElement} canvas
 * @returns {Pixel[]} the pixel at the centre of each cell
 */
export function cellPixels({ cells }, { clientWidth: width, clientHeight: height }) {
  const unit = scale(width, height);
  return cells.map(centre).map(([x, y]) => [width / 2 + x * unit, height / 2 + y * unit]);
}

/**
 * Finds the cell under a pixel of the canvas.
 * @param {Replay} replay
 * @param {HTMLElement} canvas
 * @param {Pixel} pixel
 * @returns {number} the cell's number, or -1 if the pixel is on no cell
 */
export function cellAt(replay, canvas, [x, y]) {
  const reach = scale(canvas.clientWidth, canvas.clientHeight) / 2;
  return cellPixels(replay, canvas).findIndex(([cellX, cellY]) => Math.hypot(cellX - x, cellY - y) <= reach);
}

/**
 * Draws the board, then the pings, detonations and torpedoes, and the submarines on top.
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

  /**
   * Calls `draw` with the origin at a cell's centre, and with the given colour and opacity.
   * @type {(cell: number, ink: string, opacity: number, draw: () => void) => void}
   */
  const drawAt = (cell, ink, opacity, draw) => {
    context.save();
    context.translate(...centre(cells[cell]));
    Object.assign(context, { fillStyle: ink, strokeStyle: ink, globalAlpha: opacity });
    context.beginPath();
    draw();
    context.restore();
  };
  const hexagon = () => fillPolygon(context, 6, () => 0.94 * CORNER);

  for (const cell of cells.keys()) drawAt(cell, color("well"), 1, hexagon);

  // A frame can be sent several times, but its ping must be shaded only once.
  const distinctMarks = new Map(marks.map((mark) => [`${mark.submarine} ${mark.area}`, mark]));
  for (const { submarine, area } of distinctMarks.values()) {
    if (area === undefined) continue;
    for (const cell of areas[area]) drawAt(cell, seriesColor(submarine), 0.18, hexagon);
  }

  const star = () => fillPolygon(context, 20, (corner) => (corner % 2 ? 0.3 : 0.6));
  for (const { kind, cell } of marks) {
    if (kind === "blast" && cell !== undefined) drawAt(cell, color("bad"), 0.6, star);
  }

  for (const { submarine, from, to } of shots) {
    const [fromX, fromY] = centre(cells[from]);
    const [toX, toY] = centre(cells[to]);
    drawAt(to, seriesColor(submarine), 1, () => drawShot(context, fromX - toX, fromY - toY));
  }

  const pieces = [...sightings, ...boats];
  for (const piece of pieces) {
    const sharing = pieces.filter(({ cell }) => cell === piece.cell);
    drawAt(piece.cell, seriesColor(piece.submarine), opacityOf(piece), () => {
      if (sharing.length > 1) makeRoom(context, sharing.indexOf(piece) / sharing.length);
      drawPiece(context, piece);
    });
  }
}

/**
 * Returns a piece's opacity. Only the sighting of a submarine that may have moved fades with age.
 * @param {Piece} piece
 * @returns {number}
 */
function opacityOf(piece) {
  if (!("age" in piece) || piece.sunk) return 1;
  return Math.max(LEAST_OPACITY, 1 - piece.age / FADED_AFTER_TURNS);
}

/**
 * Draws a submarine or a sighting at the origin, as a wreck if the submarine has sunk.
 * @param {Context} context
 * @param {Piece} piece
 */
function drawPiece(context, piece) {
  const isSighting = "age" in piece;
  const hasSunk = isSighting ? piece.sunk : !piece.afloat;
  if (hasSunk) {
    drawWreck(context, piece.submarine);
  } else if (isSighting) {
    drawSighting(context, piece.submarine);
  } else {
    drawBoat(context, piece.submarine, piece.heading);
  }
}

/**
 * Shrinks the next drawing and moves it off centre, so that several pieces fit in one cell.
 * @param {Context} context
 * @param {number} turns the direction in which to move, as a fraction of a full circle
 */
function makeRoom(context, turns) {
  context.translate(0.25 * Math.cos(2 * Math.PI * turns), 0.25 * Math.sin(2 * Math.PI * turns));
  context.scale(0.7, 0.7);
}

/**
 * Draws the last known position of an enemy, as a ring around its number.
 * @param {Context} context
 * @param {number} submarine
 */
function drawSighting(context, submarine) {
  context.arc(0, 0, 0.32, 0, 2 * Math.PI);
  context.stroke();
  drawNumber(context, submarine, color("text"));
}

/**
 * Fills a polygon whose corners are at equal angles around the origin. `radius` gives each corner's
 * distance from the origin.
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
 * Draws a running torpedo: a ring on its target at the origin, and a dashed line back to `(x, y)`,
 * from where it was fired.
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
 * Draws a submarine as a teardrop that points along its heading.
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
 * Draws a sunk submarine as a cross.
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
 * Writes a submarine's number at the origin.
 * @param {Context} context
 * @param {number} number
 * @param {string} ink
 */
function drawNumber(context, number, ink) {
  // Browsers round a font size of less than a pixel, so the text is set large and scaled down.
  context.scale(0.02, 0.02);
  Object.assign(context, { fillStyle: ink, font: "700 18px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  context.fillText(String(number), 0, 1);
}
