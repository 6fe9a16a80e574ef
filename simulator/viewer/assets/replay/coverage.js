// Computes the minute in which each cell was first in sight. The Coverage panel shows the result
// in colour, and the main map uses it to lighten the explored water.

import { autoCanvas, byId, color, element } from "reports/page.js";
import { drawBoat } from "viewer/glyphs.js";
import { d, formatClock, lastMinute, sight, snorkelers } from "viewer/replay/recording.js";
import { setText, state, watch } from "viewer/replay/state.js";

/** @import { Cell, Snorkeler } from "viewer/replay/recording.js" */

/** The number of cells along a side of the ocean. */
const SIDE = 2 * d + 1;
/** The value that stands for the minute of a cell that is never seen. */
const NEVER = 0xffff;
/** The RGB stops of the viridis colour map, whose order is visible from its lightness alone. */
const COLOR_STOPS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

const image = new ImageData(SIDE, SIDE);
const canvas = element("canvas", { width: SIDE, height: SIDE });

/** The cached first-seen minutes, and the snorkeler that they belong to (null for the team). */
let coverage = { snorkeler: state.snorkeler, firstSeen: firstSeenMinutes(snorkelers) };
/** The minute that `canvas` shows, and the number of cells that had been seen by that minute. */
let drawn = { minute: -1, seenCells: 0 };

/**
 * Returns a cell's index in an image of the ocean, whose first row is the northernmost.
 * @param {number} x
 * @param {number} y
 * @returns {number}
 */
function cellIndex(x, y) {
  return (d - y) * SIDE + x + d;
}

/**
 * Returns a colour of the colour map, as an opaque RGBA pixel packed into 32 bits.
 * @param {number} position the position along the colour map, from 0 to 1
 * @returns {number}
 */
function packedColor(position) {
  const scaled = position * (COLOR_STOPS.length - 1);
  const stop = Math.min(Math.floor(scaled), COLOR_STOPS.length - 2);
  const from = COLOR_STOPS[stop];
  const to = COLOR_STOPS[stop + 1];
  const channels = from.map((value, channel) => value + (to[channel] - value) * (scaled - stop));
  return new Uint32Array(Uint8ClampedArray.of(...channels, 255).buffer)[0];
}

/**
 * Returns the first minute in which any of `viewers` has each cell in sight, indexed by
 * `cellIndex`.
 * @param {Snorkeler[]} viewers
 * @returns {Uint16Array}
 */
function firstSeenMinutes(viewers) {
  const firstSeen = new Uint16Array(SIDE * SIDE).fill(NEVER);
  /** @type {(y: number, west: number, east: number, minute: number) => void} */
  const markSpan = (y, west, east, minute) => {
    for (let x = Math.max(west, -d); x <= Math.min(east, d); x++) {
      const index = cellIndex(x, y);
      firstSeen[index] = Math.min(firstSeen[index], minute);
    }
  };

  for (const { track } of viewers) {
    for (let minute = 0; minute <= lastMinute; minute++) {
      if (minute > 0 && !track.arrivesAt(minute)) {
        continue;
      }
      const [x, y] = track.at(minute);
      const [oldX, oldY] = track.at(minute - 1);
      const south = Math.max(y - sight.length + 1, -d);
      const north = Math.min(y + sight.length - 1, d);

      // In each row, only the cells to the west and east of her previous view can be new. Skipping
      // the rest saves much time when r is large. A reach of -1 means that she saw none of the row.
      for (let row = south; row <= north; row++) {
        const reach = sight[Math.abs(row - y)];
        const oldReach = minute === 0 ? -1 : (sight[Math.abs(row - oldY)] ?? -1);
        markSpan(row, x - reach, Math.min(x + reach, oldX - oldReach - 1), minute);
        markSpan(row, Math.max(x - reach, oldX + oldReach + 1), x + reach, minute);
      }
    }
  }
  return firstSeen;
}

/**
 * Returns an image of the coverage of the selected snorkeler or the team, with one pixel for each
 * cell. The colour says when the cell was first seen, and an unseen cell is transparent.
 * @returns {HTMLCanvasElement}
 */
export function coverageImage() {
  const { snorkeler, minute } = state;
  if (coverage.snorkeler !== snorkeler) {
    coverage = { snorkeler, firstSeen: firstSeenMinutes(snorkeler ? [snorkeler] : snorkelers) };
  } else if (drawn.minute === minute) {
    return canvas;
  }

  // The colour map is stretched over the minutes that have been played so far.
  const colorsByMinute = [];
  for (let earlier = 0; earlier <= minute; earlier++) {
    colorsByMinute.push(packedColor(earlier / Math.max(1, minute)));
  }

  const pixels = new Uint32Array(image.data.buffer).fill(0);
  drawn = { minute, seenCells: 0 };
  for (let index = 0; index < pixels.length; index++) {
    const firstSeen = coverage.firstSeen[index];
    if (firstSeen <= minute) {
      pixels[index] = colorsByMinute[firstSeen];
      drawn.seenCells++;
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * Returns the minute in which a cell was first seen, or null if the cell has not been seen by the
 * current minute.
 * @param {Cell} cell
 * @returns {number | null}
 */
export function firstSeenAt([x, y]) {
  const minute = coverage.firstSeen[cellIndex(x, y)];
  return minute <= state.minute ? minute : null;
}

/** Sets up the Coverage panel. */
export function mountCoverage() {
  const cssStops = COLOR_STOPS.map((stop) => `rgb(${stop})`);
  byId("ramp").style.background = `linear-gradient(90deg, ${cssStops})`;

  const repaint = autoCanvas(byId("coverage"), (context, width, height) => {
    context.fillStyle = color("well");
    context.fillRect(0, 0, width, height);
    context.imageSmoothingEnabled = false;
    context.drawImage(coverageImage(), 0, 0, width, height);
    drawBoat(context, [width / 2, height / 2], 8);

    const viewer = state.snorkeler ? `Snorkeler ${state.snorkeler.index}` : "The team";
    const percent = ((100 * drawn.seenCells) / SIDE ** 2).toFixed(1);
    setText(byId("covered"), `${viewer} has seen ${percent}% of the cells.`);
    setText(byId("ramp-end"), formatClock(state.minute));
  });
  watch(repaint, "throttled");
}
