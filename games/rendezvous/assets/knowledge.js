// Draws the table of which Friend knows which piece, and the chart of how much is known in each round.

import { autoCanvas, byId, color, seriesColor } from "reports/page.js";
import { FEW } from "rendezvous/board.js";
import { friends, knows, learntIn, replay, shareKnown, shown } from "rendezvous/record.js";

/** @import { Pixel } from "reports/details.js" */

/** The margin above the table and on its left, in pixels, which holds the numbers of the columns and rows. */
const LABELS = Math.max(20, 7 * String(friends - 1).length + 6);
const matrix = byId("matrix");
const { rounds } = replay.outcome;

/**
 * Fits the square table into its canvas.
 * @returns {{side: number, left: number}} the table's side length and the x of its left edge, in pixels
 */
function layout() {
  const side = Math.min(matrix.clientWidth, matrix.clientHeight) - LABELS;
  return { side, left: (matrix.clientWidth - side + LABELS) / 2 };
}

/**
 * Draws a square for each Friend and piece, in colour if the Friend knows the piece.
 * @param {CanvasRenderingContext2D} context has its origin at the table's top-left corner
 * @param {number} side the table's side length, in pixels
 */
function paintSquares(context, side) {
  // If there are more Friends than pixels, only evenly spaced rows and columns are drawn.
  const drawn = Math.min(friends, Math.floor(side));
  const size = side / drawn;
  const stride = friends / drawn;
  const gap = size > 6 ? 1.5 : 0;
  const known = color("accent");
  const unknown = color("well");

  for (let row = 0; row < drawn; row++) {
    for (let column = 0; column < drawn; column++) {
      const friend = Math.floor(row * stride);
      const piece = Math.floor(column * stride);
      const tint = friends <= FEW ? seriesColor(piece) : known;
      context.fillStyle = knows(friend, piece) ? tint : unknown;
      context.fillRect(column * size, row * size, size - gap, size - gap);
    }
  }
}

/**
 * Numbers the rows and columns. In a large table, only about five of each get a number.
 * @param {CanvasRenderingContext2D} context has its origin at the table's top-left corner
 * @param {number} side the table's side length, in pixels
 */
function paintLabels(context, side) {
  context.fillStyle = color("muted");
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";

  const interval = friends <= FEW ? 1 : Math.ceil(friends / 5);
  for (let index = 0; index < friends; index += interval) {
    const at = ((index + 0.5) * side) / friends;
    context.textAlign = "center";
    context.fillText(String(index), at, -LABELS / 2);
    context.textAlign = "right";
    context.fillText(String(index), -5, at);
  }
}

/** Draws the table for the round that is shown, with an outline around the followed Friend's row. */
export const paintMatrix = autoCanvas(matrix, (context) => {
  const { side, left } = layout();
  context.translate(left, LABELS);
  paintSquares(context, side);
  paintLabels(context, side);

  if (shown.followed >= 0) {
    context.strokeStyle = color("text");
    context.lineWidth = 1.5;
    context.strokeRect(-1, (shown.followed * side) / friends - 1, side + 1, side / friends + 0.5);
  }
});

/**
 * Returns the Friend and the piece whose square is at a pixel, or `undefined` outside the table.
 * @param {Pixel} pixel
 * @returns {{friend: number, piece: number} | undefined}
 */
export function pairUnder([offsetX, offsetY]) {
  const { side, left } = layout();
  const x = (offsetX - left) / side;
  const y = (offsetY - LABELS) / side;
  if (x < 0 || x >= 1 || y < 0 || y >= 1) return undefined;
  return { friend: Math.floor(y * friends), piece: Math.floor(x * friends) };
}

/**
 * Returns the tooltip for a pixel of the table, which says when that Friend learns that piece.
 * @param {Pixel} pixel
 * @returns {string[]}
 */
export function pairDetails(pixel) {
  const pair = pairUnder(pixel);
  if (!pair) return [];

  const { friend, piece } = pair;
  const round = learntIn(friend, piece);
  if (round < 0) return [`Friend ${friend} never learns piece ${piece}`];
  if (round === 0) return [`Friend ${friend} starts with piece ${piece}`];
  return [`Friend ${friend} learns piece ${piece} in round ${round}`];
}

/**
 * Returns the centres of the table's squares, row by row. The arrow keys move between them.
 * @returns {Pixel[]}
 */
export function pairPixels() {
  const { side, left } = layout();
  const drawn = Math.min(friends, Math.floor(side));
  const middles = Array.from({ length: drawn }, (_, index) => ((index + 0.5) * side) / drawn);
  return middles.flatMap((y) => middles.map((x) => /** @type {Pixel} */ ([left + x, LABELS + y])));
}

/** The number of line segments in the chart. A long game is sampled at evenly spaced rounds. */
const segments = Math.min(rounds, 300);

/** The fraction of the pieces that is known at each sampled round. */
const curve = Array.from({ length: segments + 1 }, (_, index) => {
  const round = Math.round((index * rounds) / (segments || 1));
  return shareKnown(round);
});

/** Draws the chart of the fraction known, with a vertical line at the round that is shown. */
export const paintProgress = autoCanvas(byId("progress"), (context, width, height) => {
  context.fillStyle = color("well");
  context.fillRect(0, 0, width, height);

  context.beginPath();
  context.moveTo(0, height);
  for (const [index, share] of curve.entries()) {
    context.lineTo((index * width) / (segments || 1), height * (1 - share));
  }
  context.lineTo(width, height);
  context.fillStyle = color("accent");
  context.globalAlpha = 0.55;
  context.fill();

  context.globalAlpha = 1;
  context.fillStyle = color("text");
  context.fillRect((shown.round / (rounds || 1)) * (width - 2), 0, 2, height);
});
