// Draws the board with its traces and Friends, and supplies the tooltip for each cell.

import { autoCanvas, byId, color, seriesColor } from "reports/page.js";
import { cellOf, everyone, friends, height, knownCount, knows, replay, shown, visibleTraces, width } from "rendezvous/record.js";

/** @import { Pixel } from "reports/details.js" */

/** In a game with at most this many Friends, each Friend has its own colour and its own spot in a cell for its trace. */
export const FEW = 16;

/** The most Friends or traces that a tooltip lists. */
const MOST_LISTED = 12;

/** The smallest radius, in pixels, of a disc that has room for its Friend's number. */
const NUMBERED_RADIUS = 9;

const hasFewFriends = friends <= FEW;
const canvas = byId("board");
canvas.style.aspectRatio = `${width} / ${height}`;

/**
 * Fits the board into the middle of its canvas.
 * @returns {{size: number, left: number, top: number}} a cell's side length and the board's top-left corner, in pixels
 */
function layout() {
  const size = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  return { size, left: (canvas.clientWidth - size * width) / 2, top: (canvas.clientHeight - size * height) / 2 };
}

/**
 * Converts a cell's index to its column and row.
 * @param {number} cell
 * @returns {[number, number]}
 */
function coordinates(cell) {
  return [cell % width, Math.floor(cell / width)];
}

/**
 * Returns the column and row at which a Friend is drawn. Between rounds the Friend slides toward its
 * next cell, unless the move wraps around the board's edge.
 * @param {number} friend
 * @returns {[number, number]}
 */
function animatedPosition(friend) {
  const [x, y] = coordinates(cellOf(friend));
  const [nextX, nextY] = coordinates(cellOf(friend, shown.round + 1));
  const wraps = Math.abs(nextX - x) > 1 || Math.abs(nextY - y) > 1;
  const progress = wraps ? 0 : shown.fraction;
  return [x + (nextX - x) * progress, y + (nextY - y) * progress];
}

/**
 * Shades a cell that holds traces. With few Friends, each trace also gets a coloured spot. With many
 * Friends, the shade is stronger where there are more traces.
 * @param {CanvasRenderingContext2D} context is scaled so that a cell is one unit wide
 * @param {number} x
 * @param {number} y
 * @param {number[]} pieces the pieces whose traces are drawn
 */
function paintCellTraces(context, x, y, pieces) {
  const first = pieces[0];
  if (first === undefined) return;

  context.fillStyle = hasFewFriends && pieces.length === 1 ? seriesColor(first) : color("muted");
  context.globalAlpha = hasFewFriends ? 0.2 : Math.min(0.55, 0.1 + 0.07 * Math.log2(pieces.length));
  context.fillRect(x, y, 1, 1);
  if (!hasFewFriends) return;

  // The cell is divided into a square grid, in which each piece has a fixed spot.
  const perRow = Math.ceil(Math.sqrt(friends));
  context.globalAlpha = 0.85;
  for (const piece of pieces) {
    const spotX = piece % perRow;
    const spotY = Math.floor(piece / perRow);
    context.fillStyle = seriesColor(piece);
    context.fillRect(x + (spotX + 0.1) / perRow, y + (spotY + 0.1) / perRow, 0.8 / perRow, 0.8 / perRow);
  }
}

/**
 * Draws the traces. While a Friend is followed, only the traces that it still needs are filled in,
 * and the cells with its own trace are outlined.
 * @param {CanvasRenderingContext2D} context is scaled so that a cell is one unit wide
 */
function paintTraces(context) {
  const { followed } = shown;
  for (const [cell, pieces] of visibleTraces()) {
    const [x, y] = coordinates(cell);
    const needed = followed < 0 ? pieces : pieces.filter((piece) => !knows(followed, piece));
    paintCellTraces(context, x, y, needed);

    if (pieces.includes(followed)) {
      context.globalAlpha = 0.8;
      context.strokeStyle = seriesColor(followed);
      context.lineWidth = 0.12;
      context.strokeRect(x + 0.1, y + 0.1, 0.8, 0.8);
    }
  }
  context.globalAlpha = 1;
}

/**
 * Outlines the 3×3 cells that a Friend can see.
 * @param {CanvasRenderingContext2D} context is scaled so that a cell is one unit wide
 * @param {number} friend
 * @param {number} size a cell's side length, in pixels
 */
function paintView(context, friend, size) {
  const [x, y] = animatedPosition(friend);
  context.strokeStyle = color("text");
  context.lineWidth = 1.5 / size;

  // The view can wrap around an edge, so it is also drawn one board away in every direction.
  for (const dx of [-width, 0, width]) {
    for (const dy of [-height, 0, height]) context.strokeRect(x + dx - 1, y + dy - 1, 3, 3);
  }
}

/**
 * Draws a Friend as a pie chart of the fraction of the pieces that it knows.
 * @param {CanvasRenderingContext2D} context is in pixels, with its origin at the board's top-left corner
 * @param {number} friend
 * @param {number} size a cell's side length, in pixels
 */
function paintFriend(context, friend, size) {
  const [column, row] = animatedPosition(friend);
  const radius = Math.max(size * 0.4, hasFewFriends ? NUMBERED_RADIUS : 2.5);

  // With few Friends, those who share a cell are spread on a circle so that each stays visible.
  const mates = hasFewFriends ? everyone.filter((other) => cellOf(other) === cellOf(friend)) : [friend];
  const spread = mates.length > 1 ? radius * (0.3 + 0.2 * mates.length) : 0;
  const angle = (2 * Math.PI * mates.indexOf(friend)) / mates.length;
  const x = (column + 0.5) * size - spread * Math.cos(angle);
  const y = (row + 0.5) * size - spread * Math.sin(angle);

  // Draw the empty disc and its rim.
  const tint = hasFewFriends || friend === shown.followed ? seriesColor(friend) : color("accent");
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = color("card");
  context.fill();
  context.strokeStyle = tint;
  context.lineWidth = radius / 6;
  context.stroke();

  // Fill the known fraction, clockwise from the top.
  context.fillStyle = tint;
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, radius, -Math.PI / 2, Math.PI * ((2 * knownCount(friend)) / friends - 0.5));
  context.fill();

  // Write the Friend's number, with a halo that keeps it legible on any colour.
  if (radius < NUMBERED_RADIUS) return;
  context.font = `600 ${Math.min(radius * 1.2, 16)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = color("card");
  context.strokeText(String(friend), x, y + 0.5);
  context.fillStyle = color("text");
  context.fillText(String(friend), x, y + 0.5);
}

/** Draws the whole board for the moment that is shown. */
export const paintBoard = autoCanvas(canvas, (context) => {
  const { size, left, top } = layout();
  context.translate(left, top);

  context.save();
  context.scale(size, size);
  context.beginPath();
  context.rect(0, 0, width, height);
  context.clip();
  context.fillStyle = color("well");
  context.fill();
  paintTraces(context);
  if (shown.followed >= 0) paintView(context, shown.followed, size);
  context.restore();

  for (const friend of everyone) paintFriend(context, friend, size);
  // The followed Friend is drawn again, so that it is on top.
  if (shown.followed >= 0) paintFriend(context, shown.followed, size);
});

/**
 * Returns the index of the cell at a pixel of the canvas, or -1 outside the board.
 * @param {Pixel} pixel
 * @returns {number}
 */
function cellUnder([offsetX, offsetY]) {
  const { size, left, top } = layout();
  const x = Math.floor((offsetX - left) / size);
  const y = Math.floor((offsetY - top) / size);
  const isOnBoard = x >= 0 && x < width && y >= 0 && y < height;
  return isOnBoard ? y * width + x : -1;
}

/**
 * Returns the Friends who stand on the cell at a pixel of the canvas.
 * @param {Pixel} pixel
 * @returns {number[]}
 */
export function friendsUnder(pixel) {
  const cell = cellUnder(pixel);
  return everyone.filter((friend) => cellOf(friend) === cell);
}

/**
 * Joins the first `MOST_LISTED` items, and says how many more there are.
 * @param {(number | string)[]} items
 * @param {string} separator
 * @returns {string}
 */
function shortList(items, separator) {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...more].join(separator);
}

/**
 * Returns the tooltip for a pixel of the canvas, which lists the cell's Friends and traces.
 * @param {Pixel} pixel
 * @returns {string[]}
 */
export function cellDetails(pixel) {
  const cell = cellUnder(pixel);
  if (cell < 0) return [];

  const traces = (visibleTraces().get(cell) ?? []).sort((a, b) => a - b);
  const occupants = friendsUnder(pixel).map(
    (friend) => `Friend ${friend} (${replay.seats[friend] ?? "unnamed"}) knows ${knownCount(friend)} of ${friends}`,
  );

  const lines = [`Cell ${coordinates(cell).join(", ")}`];
  if (occupants.length > 0) lines.push(shortList(occupants, "\n"));
  lines.push(`Traces: ${shortList(traces, ", ") || "none"}`);
  return [lines.join("\n")];
}

/**
 * Returns the centres of the cells that hold a Friend or a trace, row by row. The arrow keys move between them.
 * @returns {Pixel[]}
 */
export function markedCells() {
  const { size, left, top } = layout();
  const occupied = everyone.map((friend) => cellOf(friend));
  const marked = new Set([...occupied, ...visibleTraces().keys()]);
  const cells = [...marked].sort((a, b) => a - b);
  return cells.map(coordinates).map(([x, y]) => [left + (x + 0.5) * size, top + (y + 0.5) * size]);
}
