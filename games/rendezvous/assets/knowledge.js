// Who knows what: the table of Friends and pieces, and the share known over time.

import { autoCanvas, byId, color, seriesColor } from "reports/page.js";
import { FEW } from "rendezvous/board.js";
import { friends, knows, learntIn, replay, shareKnown, shown } from "rendezvous/record.js";

/** @import { Pixel } from "reports/details.js" */

/** In pixels: the room for the Friends' numbers, above the table and on its left. */
const LABELS = Math.max(20, 7 * String(friends - 1).length + 6);
const matrix = byId("matrix");
const { rounds } = replay.outcome;

/** @returns {{side: number, left: number}} the table's side and its left edge, in pixels */
function layout() {
  const side = Math.min(matrix.clientWidth, matrix.clientHeight) - LABELS;
  return { side, left: (matrix.clientWidth - side + LABELS) / 2 };
}

export const paintMatrix = autoCanvas(matrix, (context) => {
  const { side, left } = layout();
  context.translate(left, LABELS);
  // With more Friends than pixels, evenly spaced rows and columns stand for the rest.
  const drawn = Math.min(friends, Math.floor(side));
  const [size, stride] = [side / drawn, friends / drawn];
  const gap = size > 6 ? 1.5 : 0;
  const [known, unknown] = [color("accent"), color("well")];
  for (let row = 0; row < drawn; row++) {
    for (let column = 0; column < drawn; column++) {
      const [friend, piece] = [Math.floor(row * stride), Math.floor(column * stride)];
      const tint = friends <= FEW ? seriesColor(piece) : known;
      context.fillStyle = knows(friend, piece) ? tint : unknown;
      context.fillRect(column * size, row * size, size - gap, size - gap);
    }
  }
  context.fillStyle = color("muted");
  context.font = "11px system-ui, sans-serif";
  context.textBaseline = "middle";
  const every = friends <= FEW ? 1 : Math.ceil(friends / 5);
  for (let index = 0; index < friends; index += every) {
    const at = ((index + 0.5) * side) / friends;
    context.textAlign = "center";
    context.fillText(String(index), at, -LABELS / 2);
    context.textAlign = "right";
    context.fillText(String(index), -5, at);
  }
  if (shown.followed >= 0) {
    context.strokeStyle = color("text");
    context.lineWidth = 1.5;
    context.strokeRect(-1, (shown.followed * side) / friends - 1, side + 1, side / friends + 0.5);
  }
});

/**
 * @param {Pixel} pixel
 * @returns {{friend: number, piece: number} | undefined}
 */
export function pairUnder([offsetX, offsetY]) {
  const { side, left } = layout();
  const [x, y] = [(offsetX - left) / side, (offsetY - LABELS) / side];
  if (x < 0 || x >= 1 || y < 0 || y >= 1) return undefined;
  return { friend: Math.floor(y * friends), piece: Math.floor(x * friends) };
}

/**
 * @param {Pixel} pixel
 * @returns {string[]}
 */
export function pairDetails(pixel) {
  const pair = pairUnder(pixel);
  if (!pair) return [];
  const round = learntIn(pair.friend, pair.piece);
  const piece = `piece ${pair.piece}`;
  const fate = round > 0 ? `learns ${piece} in round ${round}` : `${round < 0 ? "never learns" : "starts with"} ${piece}`;
  return [`Friend ${pair.friend} ${fate}`];
}

/** @returns {Pixel[]} the squares of the table, in reading order */
export function pairPixels() {
  const { side, left } = layout();
  const drawn = Math.min(friends, Math.floor(side));
  const middles = Array.from({ length: drawn }, (_, index) => ((index + 0.5) * side) / drawn);
  return middles.flatMap((y) => middles.map((x) => /** @type {Pixel} */ ([left + x, LABELS + y])));
}

const samples = Math.min(rounds, 300);
const curve = Array.from({ length: samples + 1 }, (_, index) => shareKnown(Math.round((index * rounds) / (samples || 1))));

export const paintProgress = autoCanvas(byId("progress"), (context, width, height) => {
  context.fillStyle = color("well");
  context.fillRect(0, 0, width, height);
  context.beginPath();
  context.moveTo(0, height);
  for (const [index, share] of curve.entries()) context.lineTo((index * width) / (samples || 1), height * (1 - share));
  context.lineTo(width, height);
  context.fillStyle = color("accent");
  context.globalAlpha = 0.55;
  context.fill();
  context.globalAlpha = 1;
  context.fillStyle = color("text");
  context.fillRect((shown.round / (rounds || 1)) * (width - 2), 0, 2, height);
});
