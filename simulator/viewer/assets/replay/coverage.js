// When each cell was first in sight, as a layer of the map and as a map of its own.

import { autoCanvas, byId, color, element } from "reports/page.js";
import { drawBoat } from "viewer/glyphs.js";
import { d, formatClock, last, sight, snorkelers } from "viewer/replay/recording.js";
import { setText, state, watch } from "viewer/replay/state.js";

/** @import { Cell, Snorkeler } from "viewer/replay/recording.js" */

const SIDE = 2 * d + 1;
const NEVER = 0xffff;
/** Viridis, whose order shows in its lightness alone. */
const RAMP = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

const image = new ImageData(SIDE, SIDE);
const canvas = element("canvas", { width: SIDE, height: SIDE });

let surveyed = { snorkeler: state.snorkeler, firstSeen: survey(snorkelers) };
let drawn = { minute: -1, cells: 0 };

/**
 * @param {number} position from 0 to 1
 * @returns {number} an opaque pixel
 */
function shade(position) {
  const along = position * (RAMP.length - 1);
  const stop = Math.min(Math.floor(along), RAMP.length - 2);
  const channels = RAMP[stop].map((from, channel) => from + (RAMP[stop + 1][channel] - from) * (along - stop));
  return new Uint32Array(Uint8ClampedArray.of(...channels, 255).buffer)[0];
}

/**
 * @param {Snorkeler[]} team
 * @returns {Uint16Array} each cell's first minute in sight, by rows from the north
 */
function survey(team) {
  const firstSeen = new Uint16Array(SIDE * SIDE).fill(NEVER);
  /** @type {(y: number, west: number, east: number, minute: number) => void} */
  const mark = (y, west, east, minute) => {
    for (let x = Math.max(west, -d); x <= Math.min(east, d); x++) {
      const place = (d - y) * SIDE + x + d;
      firstSeen[place] = Math.min(firstSeen[place], minute);
    }
  };
  for (const { track } of team) {
    for (let minute = 0; minute <= last; minute++) {
      if (minute > 0 && !track.arrivesAt(minute)) continue;
      const [[x, y], [oldX, oldY]] = [track.at(minute), track.at(minute - 1)];
      for (let row = Math.max(y - sight.length + 1, -d); row <= Math.min(y + sight.length - 1, d); row++) {
        // Only the rim is new after a step, which matters when r is large.
        const reach = sight[Math.abs(row - y)];
        const oldReach = (minute > 0 ? sight[Math.abs(row - oldY)] : undefined) ?? -1;
        mark(row, x - reach, Math.min(x + reach, oldX - oldReach - 1), minute);
        mark(row, Math.max(x - reach, oldX + oldReach + 1), x + reach, minute);
      }
    }
  }
  return firstSeen;
}

/** @returns {HTMLCanvasElement} a pixel for each cell, clear if it has not been in sight yet */
export function coverageImage() {
  const { snorkeler, minute } = state;
  if (surveyed.snorkeler !== snorkeler) {
    surveyed = { snorkeler, firstSeen: survey(snorkeler ? [snorkeler] : snorkelers) };
  } else if (drawn.minute === minute) {
    return canvas;
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  const shades = Array.from({ length: minute + 1 }, (_, before) => shade(before / (minute || 1)));
  drawn = { minute, cells: 0 };
  for (let place = 0; place < pixels.length; place++) {
    if (surveyed.firstSeen[place] > minute) continue;
    pixels[place] = shades[surveyed.firstSeen[place]];
    drawn.cells++;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {Cell} cell
 * @returns {number | null} the minute, if it has been in sight by now
 */
export function firstSeenAt([x, y]) {
  const minute = surveyed.firstSeen[(d - y) * SIDE + x + d];
  return minute <= state.minute ? minute : null;
}

export function mountCoverage() {
  byId("ramp").style.background = `linear-gradient(90deg, ${RAMP.map((stop) => `rgb(${stop})`)})`;
  const repaint = autoCanvas(byId("coverage"), (context, width, height) => {
    context.fillStyle = color("well");
    context.fillRect(0, 0, width, height);
    context.imageSmoothingEnabled = false;
    context.drawImage(coverageImage(), 0, 0, width, height);
    drawBoat(context, [width / 2, height / 2], 8);
    setText(byId("ramp-end"), formatClock(state.minute));
    const who = state.snorkeler ? `Snorkeler ${state.snorkeler.index}` : "The team";
    setText(byId("covered"), `${who} has seen ${((100 * drawn.cells) / SIDE ** 2).toFixed(1)}% of the cells.`);
  });
  watch(repaint, "leisurely");
}
