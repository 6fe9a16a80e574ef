// The board: traces, Friends, and each cell's details.

import { autoCanvas, byId, color, seriesColor } from "reports/page.js";
import { cellOf, everyone, friends, height, knownCount, knows, replay, shown, visibleTraces, width } from "rendezvous/record.js";

/** @import { Pixel } from "reports/details.js" */

/** Up to this many Friends, each one's traces get a spot of their own in a cell. */
export const FEW = 16;
const MOST_LISTED = 12;
const canvas = byId("board");
canvas.style.aspectRatio = `${width} / ${height}`;

/** @returns {{size: number, left: number, top: number}} a cell's side and the board's corner, in pixels */
function layout() {
  const size = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
  return { size, left: (canvas.clientWidth - size * width) / 2, top: (canvas.clientHeight - size * height) / 2 };
}

/**
 * @param {number} cell
 * @returns {[number, number]}
 */
function place(cell) {
  return [cell % width, Math.floor(cell / width)];
}

/**
 * Where a Friend is drawn, in cells: part of the way to its next cell, unless that wraps.
 * @param {number} friend
 * @returns {[number, number]}
 */
function gliding(friend) {
  const [[x, y], [toX, toY]] = [place(cellOf(friend)), place(cellOf(friend, shown.round + 1))];
  const part = Math.abs(toX - x) > 1 || Math.abs(toY - y) > 1 ? 0 : shown.fraction;
  return [x + (toX - x) * part, y + (toY - y) * part];
}

/** @param {CanvasRenderingContext2D} context in units of cells */
function paintTraces(context) {
  const { followed } = shown;
  const across = Math.ceil(Math.sqrt(friends));
  for (const [cell, pieces] of visibleTraces()) {
    const [x, y] = place(cell);
    const needed = followed < 0 ? pieces : pieces.filter((piece) => !knows(followed, piece));
    const first = needed[0];
    if (first !== undefined) {
      const few = friends <= FEW;
      context.fillStyle = few && needed.length === 1 ? seriesColor(first) : color("muted");
      context.globalAlpha = few ? 0.2 : Math.min(0.55, 0.1 + 0.07 * Math.log2(needed.length));
      context.fillRect(x, y, 1, 1);
      context.globalAlpha = 0.85;
      for (const piece of few ? needed : []) {
        context.fillStyle = seriesColor(piece);
        const [spotX, spotY] = [piece % across, Math.floor(piece / across)];
        context.fillRect(x + (spotX + 0.1) / across, y + (spotY + 0.1) / across, 0.8 / across, 0.8 / across);
      }
    }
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
 * A disc that fills up as the Friend learns.
 * @param {CanvasRenderingContext2D} context in pixels
 * @param {number} friend
 * @param {number} size
 */
function paintFriend(context, friend, size) {
  const [column, row] = gliding(friend);
  const radius = Math.max(size * 0.4, friends <= FEW ? 9 : 2.5);
  // A few cell-mates fan out, so that each stays visible.
  const mates = friends <= FEW ? everyone.filter((other) => cellOf(other) === cellOf(friend)) : [friend];
  const spread = mates.length > 1 ? radius * (0.3 + 0.2 * mates.length) : 0;
  const angle = (2 * Math.PI * mates.indexOf(friend)) / mates.length;
  const [x, y] = [(column + 0.5) * size - spread * Math.cos(angle), (row + 0.5) * size - spread * Math.sin(angle)];
  const tint = friends <= FEW || friend === shown.followed ? seriesColor(friend) : color("accent");
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = color("card");
  context.fill();
  context.strokeStyle = context.fillStyle = tint;
  context.lineWidth = radius / 6;
  context.stroke();
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, radius, -Math.PI / 2, Math.PI * ((2 * knownCount(friend)) / friends - 0.5));
  context.fill();
  if (radius < 9) return;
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
  if (shown.followed >= 0) {
    const [x, y] = gliding(shown.followed);
    context.strokeStyle = color("text");
    context.lineWidth = 1.5 / size;
    // The view wraps, so it is drawn once for each neighbouring copy of the board.
    for (const dx of [-width, 0, width]) {
      for (const dy of [-height, 0, height]) context.strokeRect(x + dx - 1, y + dy - 1, 3, 3);
    }
  }
  context.restore();
  for (const friend of everyone) paintFriend(context, friend, size);
  if (shown.followed >= 0) paintFriend(context, shown.followed, size);
});

/**
 * @param {Pixel} pixel
 * @returns {number} the cell there, or -1
 */
function cellUnder([offsetX, offsetY]) {
  const { size, left, top } = layout();
  const [x, y] = [Math.floor((offsetX - left) / size), Math.floor((offsetY - top) / size)];
  return x >= 0 && x < width && y >= 0 && y < height ? y * width + x : -1;
}

/**
 * @param {Pixel} pixel
 * @returns {number[]}
 */
export function friendsUnder(pixel) {
  const cell = cellUnder(pixel);
  return everyone.filter((friend) => cellOf(friend) === cell);
}

/**
 * @param {(number | string)[]} items
 * @param {string} separator
 * @returns {string}
 */
function list(items, separator) {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...more].join(separator);
}

/**
 * @param {Pixel} pixel
 * @returns {string[]}
 */
export function cellDetails(pixel) {
  const cell = cellUnder(pixel);
  if (cell < 0) return [];
  const traces = (visibleTraces().get(cell) ?? []).sort((a, b) => a - b);
  const here = friendsUnder(pixel).map(
    (friend) => `Friend ${friend} (${replay.seats[friend] ?? "unnamed"}) knows ${knownCount(friend)} of ${friends}`,
  );
  const lines = [`Cell ${place(cell).join(", ")}`, list(here, "\n"), `Traces: ${list(traces, ", ") || "none"}`];
  return [lines.filter(Boolean).join("\n")];
}

/** @returns {Pixel[]} the cells that hold a Friend or a trace, in reading order */
export function markedCells() {
  const { size, left, top } = layout();
  const cells = [...new Set([...everyone.map((friend) => cellOf(friend)), ...visibleTraces().keys()])].sort((a, b) => a - b);
  return cells.map(place).map(([x, y]) => [left + (x + 0.5) * size, top + (y + 0.5) * size]);
}
