// The score through the dive, over a lane each for sightings, penalties, rescues and letters.

import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, color, formatNumber } from "reports/page.js";
import { failure } from "viewer/replay/failure.js";
import { meaning, messages } from "viewer/replay/messages.js";
import { ceiling, events, formatClock, last, snorkelers } from "viewer/replay/recording.js";
import { state, watch } from "viewer/replay/state.js";

/** @import { Pixel } from "reports/details.js" */
/** @import { Snorkeler } from "viewer/replay/recording.js" */
/** @typedef {{weight: number, count: number, lines: string[]}} Mark everything of one kind in one minute */
/** @typedef {{name: string, color: string, marks: Map<number, Mark>}} Lane */

const [LEFT, RIGHT, TOP, AXIS, LANE] = [62, 14, 5, 15, 14];
const SNAP_PIXELS = 8;
const MOST_LINES = 6;

const canvas = byId("timeline");
let chart = summarise(null);

/**
 * @param {Snorkeler | null} chosen null for the team
 * @returns {{chosen: Snorkeler | null, lanes: Lane[], scores: number[]}}
 */
function summarise(chosen) {
  /** @type {Lane[]} */
  const lanes = [
    { name: "Sightings", color: "c0", marks: new Map() },
    { name: "Penalties", color: "c5", marks: new Map() },
    { name: "Rescues", color: "c3", marks: new Map() },
    { name: "Letters", color: "c2", marks: new Map() },
  ];
  const changes = new Float64Array(last + 1);
  /** @type {(lane: Lane, minute: number, who: Snorkeler, weight: number, what: () => string) => void} */
  const note = ({ marks }, minute, who, weight, what) => {
    const mark = marks.get(minute) ?? { weight: 0, count: 0, lines: [] };
    marks.set(minute, mark);
    mark.weight += weight;
    if (mark.count++ < MOST_LINES) mark.lines.push(`Snorkeler ${who.index} ${what()}`);
  };
  /** @type {(lane: Lane, minute: number, who: Snorkeler, points: number, what: string) => void} */
  const add = (lane, minute, who, points, what) => {
    if (chosen && who !== chosen) return;
    note(lane, minute, who, Math.abs(points), () => `${what}: ${points > 0 ? "+" : ""}${formatNumber(points)}`);
    changes[minute] += points;
  };
  for (const message of messages) {
    const { minute, sender, letters } = message;
    if (sender === (chosen ?? sender)) note(lanes[3], minute, sender, 1, () => `presses ${letters}: ${meaning(message)}`);
  }
  for (const { minute, snorkeler, creature: { kind, id }, earned, lost } of events) {
    if (earned) add(lanes[0], minute, snorkeler, earned, `sees ${kind.name} #${id}`);
    if (lost) add(lanes[1], minute, snorkeler, -lost, `is too close to ${kind.name} #${id}`);
  }
  for (const snorkeler of snorkelers) {
    if (snorkeler.rescue !== null) add(lanes[2], last, snorkeler, -snorkeler.rescue, "is rescued");
  }
  let total = 0;
  return { chosen, lanes, scores: Array.from(changes, (change) => (total += change)) };
}

/**
 * @param {number} minute
 * @returns {number}
 */
function across(minute) {
  return LEFT + ((canvas.clientWidth - LEFT - RIGHT) * minute) / last;
}

/**
 * @param {number} index
 * @returns {number}
 */
function laneTop(index) {
  return canvas.clientHeight - AXIS - (chart.lanes.length - index) * LANE;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} xs by minute
 */
function paintScore(pen, xs) {
  const top = state.snorkeler ? ceiling / snorkelers.length : ceiling;
  const [least, floor] = [Math.min(0, ...chart.scores), laneTop(0) - 3];
  /** @type {(points: number) => number} */
  const down = (points) => TOP + ((floor - TOP) * (top - points)) / (top - least || 1);
  pen.fillStyle = color("muted");
  pen.fillText("Ceiling", 0, TOP + 1);
  pen.fillText("Score", 0, (TOP + floor) / 2 + 4);
  for (let x = LEFT; x < xs[last]; x += 6) pen.fillRect(x, TOP, 2, 1);
  pen.beginPath();
  chart.scores.forEach((points, minute) => pen.lineTo(xs[minute], down(points)));
  pen.strokeStyle = pen.fillStyle = color("accent");
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(xs[last], down(0));
  pen.lineTo(LEFT, down(0));
  pen.globalAlpha = 0.14;
  pen.fill();
  pen.globalAlpha = 1;
}

/**
 * Marks the minute of the failure, and tints the rest of the dive.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} minute
 * @param {number} height of the chart above its axis
 */
function paintFailure(pen, minute, height) {
  const x = across(minute);
  pen.fillStyle = color("bad");
  pen.globalAlpha = 0.1;
  pen.fillRect(x, 0, across(last) - x, height);
  pen.globalAlpha = 1;
  pen.fillRect(x - 0.5, 0, 1, height);
  const hasRoomAfter = minute < last / 2;
  pen.textAlign = hasRoomAfter ? "left" : "right";
  pen.fillText("Failed", hasRoomAfter ? x + 5 : x - 5, TOP + 9);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} height
 */
function paint(pen, width, height) {
  if (chart.chosen !== state.snorkeler) chart = summarise(state.snorkeler);
  const [start, end] = [across(0), across(last)];
  const xs = chart.scores.map((_, minute) => start + ((end - start) * minute) / last);
  Object.assign(pen, { font: "11px Inter, system-ui, sans-serif", textBaseline: "middle" });
  paintScore(pen, xs);
  chart.lanes.forEach((lane, index) => {
    const top = laneTop(index);
    pen.fillStyle = color("muted");
    pen.fillText(lane.name, 0, top + LANE / 2);
    pen.fillStyle = color("well");
    pen.fillRect(start - 2, top + 1, end - start + 4, LANE - 2);
    pen.fillStyle = color(lane.color);
    const most = Math.max(1, ...Array.from(lane.marks.values(), ({ weight }) => weight));
    const thickness = lane.marks.size < 12 ? 4 : Math.max(1, Math.min(2, width / last - 0.5));
    for (const [minute, { weight }] of lane.marks) {
      const tall = 3 + (LANE - 5) * Math.sqrt(weight / most);
      pen.fillRect(xs[minute] - thickness / 2, top + LANE - 1 - tall, thickness, tall);
    }
  });
  if (failure) paintFailure(pen, failure.minute, height - AXIS);
  pen.fillStyle = color("muted");
  pen.textAlign = "center";
  for (let minute = 0; minute <= last; minute += width < 500 ? 120 : 60) pen.fillText(formatClock(minute), xs[minute], height - 6);
  pen.fillStyle = color("text");
  pen.fillRect(xs[state.minute] - 0.75, 0, 1.5, height - AXIS + 1);
}

/**
 * The minute under the pointer, or that of a mark close by in the same lane.
 * @param {Pixel} pixel
 * @returns {{minute: number, mark?: Mark}}
 */
function target([offsetX, offsetY]) {
  const pixelsPerMinute = across(1) - across(0);
  const minute = Math.max(0, Math.min(Math.round((offsetX - LEFT) / pixelsPerMinute), last));
  const marks = chart.lanes[Math.floor((offsetY - laneTop(0)) / LANE)]?.marks;
  for (let away = 0; marks && away * pixelsPerMinute <= SNAP_PIXELS; away++) {
    const near = [minute - away, minute + away].find((candidate) => marks.has(candidate));
    if (near !== undefined) return { minute: near, mark: marks.get(near) };
  }
  return { minute };
}

/**
 * @param {1 | -1} direction
 * @returns {number} the nearest minute that way with a mark, or else the minute on show
 */
export function neighbouringEvent(direction) {
  // Someone in a team is pressing a letter in nearly every minute.
  const lanes = chart.chosen ? chart.lanes : chart.lanes.slice(0, -1);
  for (let minute = state.minute + direction; minute >= 0 && minute <= last; minute += direction) {
    if (minute === failure?.minute || lanes.some(({ marks }) => marks.has(minute))) return minute;
  }
  return state.minute;
}

/**
 * @param {Pixel} pixel
 * @returns {string[]}
 */
function details(pixel) {
  const { minute, mark } = target(pixel);
  const more = mark && mark.count > MOST_LINES ? [`and ${mark.count - MOST_LINES} more`] : [];
  const heading = `${formatClock(minute)}, score ${formatNumber(chart.scores[minute])}`;
  return [[heading, ...(mark?.lines ?? []), ...more].join("\n")];
}

/** @returns {Pixel[]} lane by lane */
function markPixels() {
  return chart.lanes.flatMap(({ marks }, index) => Array.from(marks.keys(), (minute) => /** @type {Pixel} */ ([across(minute), laneTop(index) + LANE / 2])));
}

/** @param {(minute: number) => void} seek */
export function mountTimeline(seek) {
  watch(autoCanvas(canvas, paint), "leisurely");
  inspectCanvas(canvas, { details, places: markPixels, choose: (pixel) => seek(target(pixel).minute) });
  canvas.addEventListener("pointermove", ({ buttons, pointerType, offsetX, offsetY }) => {
    if (buttons === 1 && pointerType === "mouse") seek(target([offsetX, offsetY]).minute);
  });
}
