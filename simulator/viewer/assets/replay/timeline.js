// The timeline: a chart of the score through the dive, above one lane each for sightings,
// penalties, rescues and letters. Sizes in this file are in pixels.

import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, color, formatNumber } from "reports/page.js";
import { failure } from "viewer/replay/failure.js";
import { meaning, messages } from "viewer/replay/messages.js";
import { ceiling, events, formatClock, lastMinute, snorkelers } from "viewer/replay/recording.js";
import { includesSnorkeler, state, watch } from "viewer/replay/state.js";

/** @import { Pixel } from "reports/details.js" */
/** @import { Snorkeler } from "viewer/replay/recording.js" */

/**
 * One bar in a lane. It stands for all of the lane's events in one minute.
 * @typedef {object} Mark
 * @property {number} weight decides the bar's height. It sums the points, or counts the messages.
 * @property {number} count the number of events
 * @property {string[]} lines descriptions of the first few events, for the tooltip
 */

/**
 * @typedef {object} Lane
 * @property {string} name
 * @property {string} color the name of a colour of the theme
 * @property {Map<number, Mark>} marks the lane's marks, by minute
 */

/**
 * The data that the timeline shows.
 * @typedef {object} Chart
 * @property {Snorkeler | null} snorkeler the snorkeler that the data is for, or null for the team
 * @property {Lane[]} lanes the lanes, from top to bottom
 * @property {number[]} scores the score at the end of each minute
 */

/** The left margin holds the names of the lanes. */
const LEFT_MARGIN = 62;
const RIGHT_MARGIN = 14;
const TOP_MARGIN = 5;
const AXIS_HEIGHT = 15;
const LANE_HEIGHT = 14;
/** The pointer snaps to a mark within this distance. */
const SNAP_DISTANCE = 8;
const MAX_TOOLTIP_LINES = 6;
const LETTERS_LANE = "Letters";

const canvas = byId("timeline");
let chart = buildChart();

/**
 * Adds an event to a lane.
 * @param {Lane} lane
 * @param {number} minute
 * @param {number} weight
 * @param {() => string} describe is called only if the tooltip has room for the event
 */
function addToLane({ marks }, minute, weight, describe) {
  const mark = marks.get(minute) ?? { weight: 0, count: 0, lines: [] };
  marks.set(minute, mark);
  mark.weight += weight;
  mark.count++;
  if (mark.lines.length < MAX_TOOLTIP_LINES) {
    mark.lines.push(describe());
  }
}

/**
 * Collects the timeline's data for the selected snorkeler, or else for the team.
 * @returns {Chart}
 */
function buildChart() {
  const sightings = { name: "Sightings", color: "c0", marks: new Map() };
  const penalties = { name: "Penalties", color: "c5", marks: new Map() };
  const rescues = { name: "Rescues", color: "c3", marks: new Map() };
  const letters = { name: LETTERS_LANE, color: "c2", marks: new Map() };

  for (const message of messages) {
    const { minute, sender } = message;
    if (includesSnorkeler(sender)) {
      const describe = () =>
        `Snorkeler ${sender.index} presses ${message.letters}: ${meaning(message)}`;
      addToLane(letters, minute, 1, describe);
    }
  }

  const scoreChanges = new Float64Array(lastMinute + 1);
  /** @type {(lane: Lane, minute: number, who: Snorkeler, points: number, what: string) => void} */
  const addPoints = (lane, minute, who, points, what) => {
    if (!includesSnorkeler(who)) {
      return;
    }
    const sign = points > 0 ? "+" : "";
    const describe = () => `Snorkeler ${who.index} ${what}: ${sign}${formatNumber(points)}`;
    addToLane(lane, minute, Math.abs(points), describe);
    scoreChanges[minute] += points;
  };
  for (const { minute, snorkeler, creature, earned, lost } of events) {
    const creatureName = `${creature.species.name} #${creature.id}`;
    if (earned) {
      addPoints(sightings, minute, snorkeler, earned, `sees ${creatureName}`);
    }
    if (lost) {
      addPoints(penalties, minute, snorkeler, -lost, `is too close to ${creatureName}`);
    }
  }
  for (const snorkeler of snorkelers) {
    if (snorkeler.rescue !== null) {
      addPoints(rescues, lastMinute, snorkeler, -snorkeler.rescue, "is rescued");
    }
  }

  const scores = [];
  let score = 0;
  for (const change of scoreChanges) {
    score += change;
    scores.push(score);
  }
  return { snorkeler: state.snorkeler, lanes: [sightings, penalties, rescues, letters], scores };
}

/**
 * Returns the x coordinate of a minute on the canvas.
 * @param {number} minute
 * @returns {number}
 */
function minuteToX(minute) {
  return LEFT_MARGIN + ((canvas.clientWidth - LEFT_MARGIN - RIGHT_MARGIN) * minute) / lastMinute;
}

/**
 * Returns the y coordinate of the top of the lane with this index.
 * @param {number} index
 * @returns {number}
 */
function laneTop(index) {
  return canvas.clientHeight - AXIS_HEIGHT - (chart.lanes.length - index) * LANE_HEIGHT;
}

/**
 * Paints the score as a line with a tinted area, under a dotted line for the ceiling.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} xByMinute
 */
function paintScore(context, xByMinute) {
  const highest = state.snorkeler ? ceiling / snorkelers.length : ceiling;
  const lowest = Math.min(0, ...chart.scores);
  // The range is 0 on a board that has no points to win or lose.
  const range = highest - lowest || 1;
  const bottom = laneTop(0) - 3;
  const right = xByMinute[lastMinute];
  /** @type {(points: number) => number} */
  const pointsToY = (points) => TOP_MARGIN + ((bottom - TOP_MARGIN) * (highest - points)) / range;

  context.fillStyle = color("muted");
  context.fillText("Ceiling", 0, TOP_MARGIN + 1);
  context.fillText("Score", 0, (TOP_MARGIN + bottom) / 2 + 4);
  for (let x = LEFT_MARGIN; x < right; x += 6) {
    context.fillRect(x, TOP_MARGIN, 2, 1);
  }

  context.beginPath();
  for (const [minute, points] of chart.scores.entries()) {
    context.lineTo(xByMinute[minute], pointsToY(points));
  }
  context.strokeStyle = color("accent");
  context.lineWidth = 1.5;
  context.stroke();

  context.lineTo(right, pointsToY(0));
  context.lineTo(LEFT_MARGIN, pointsToY(0));
  context.fillStyle = color("accent");
  context.globalAlpha = 0.14;
  context.fill();
  context.globalAlpha = 1;
}

/**
 * Paints one lane, with its name and a bar for each mark.
 * @param {CanvasRenderingContext2D} context
 * @param {number} index the lane's index
 * @param {number[]} xByMinute
 * @param {number} width the canvas's width
 */
function paintLane(context, index, xByMinute, width) {
  const lane = chart.lanes[index];
  const top = laneTop(index);
  const left = xByMinute[0];
  const right = xByMinute[lastMinute];
  context.fillStyle = color("muted");
  context.fillText(lane.name, 0, top + LANE_HEIGHT / 2);
  context.fillStyle = color("well");
  context.fillRect(left - 2, top + 1, right - left + 4, LANE_HEIGHT - 2);

  const maxWeight = Math.max(1, ...Array.from(lane.marks.values(), ({ weight }) => weight));
  // A lane with few marks gets wide bars, which are easier to notice.
  const isSparse = lane.marks.size < 12;
  const barWidth = isSparse ? 4 : Math.max(1, Math.min(2, width / lastMinute - 0.5));
  const bottom = top + LANE_HEIGHT - 1;
  context.fillStyle = color(lane.color);
  for (const [minute, { weight }] of lane.marks) {
    // The square root keeps small events visible beside large events.
    const barHeight = 3 + (LANE_HEIGHT - 5) * Math.sqrt(weight / maxWeight);
    context.fillRect(xByMinute[minute] - barWidth / 2, bottom - barHeight, barWidth, barHeight);
  }
}

/**
 * Marks the minute of the failure, and tints the rest of the dive.
 * @param {CanvasRenderingContext2D} context
 * @param {number} minute
 * @param {number} height the height of the chart above its axis
 */
function paintFailure(context, minute, height) {
  const x = minuteToX(minute);
  context.fillStyle = color("bad");
  context.globalAlpha = 0.1;
  context.fillRect(x, 0, minuteToX(lastMinute) - x, height);
  context.globalAlpha = 1;
  context.fillRect(x - 0.5, 0, 1, height);

  const hasRoomAfter = minute < lastMinute / 2;
  context.textAlign = hasRoomAfter ? "left" : "right";
  context.fillText("Failed", hasRoomAfter ? x + 5 : x - 5, TOP_MARGIN + 9);
}

/**
 * Paints the whole timeline.
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number} height
 */
function paint(context, width, height) {
  // `minuteToX` measures the canvas, which is too slow to repeat for every minute.
  const left = minuteToX(0);
  const right = minuteToX(lastMinute);
  const xByMinute = chart.scores.map((_, minute) => left + ((right - left) * minute) / lastMinute);

  context.font = "11px Inter, system-ui, sans-serif";
  context.textBaseline = "middle";
  paintScore(context, xByMinute);
  for (const index of chart.lanes.keys()) {
    paintLane(context, index, xByMinute, width);
  }
  if (failure) {
    paintFailure(context, failure.minute, height - AXIS_HEIGHT);
  }

  // The axis has a label for every hour, or for every second hour on a narrow screen.
  const minutesPerLabel = width < 500 ? 120 : 60;
  context.fillStyle = color("muted");
  context.textAlign = "center";
  for (let minute = 0; minute <= lastMinute; minute += minutesPerLabel) {
    context.fillText(formatClock(minute), xByMinute[minute], height - 6);
  }

  // A vertical line marks the current minute.
  context.fillStyle = color("text");
  context.fillRect(xByMinute[state.minute] - 0.75, 0, 1.5, height - AXIS_HEIGHT + 1);
}

/**
 * Returns the minute at a pixel. If the pixel is in a lane and near a mark, the result is that mark
 * and its minute.
 * @param {Pixel} pixel
 * @returns {{minute: number, mark?: Mark}}
 */
function hitTest([x, y]) {
  const pixelsPerMinute = minuteToX(1) - minuteToX(0);
  const nearestMinute = Math.round((x - LEFT_MARGIN) / pixelsPerMinute);
  const minute = Math.max(0, Math.min(nearestMinute, lastMinute));
  const lane = chart.lanes[Math.floor((y - laneTop(0)) / LANE_HEIGHT)];
  if (!lane) {
    return { minute };
  }

  for (let offset = 0; offset * pixelsPerMinute <= SNAP_DISTANCE; offset++) {
    for (const candidate of [minute - offset, minute + offset]) {
      const mark = lane.marks.get(candidate);
      if (mark) {
        return { minute: candidate, mark };
      }
    }
  }
  return { minute };
}

/**
 * Returns the previous or the next minute that has an event. If there is no such minute, the result
 * is the current minute.
 * @param {1 | -1} direction 1 for the next event, or -1 for the previous event
 * @returns {number}
 */
export function neighbouringEvent(direction) {
  // Letters count only for a single snorkeler, because a team presses some in nearly every minute.
  const lanes = chart.lanes.filter(({ name }) => chart.snorkeler || name !== LETTERS_LANE);
  for (
    let minute = state.minute + direction;
    minute >= 0 && minute <= lastMinute;
    minute += direction
  ) {
    if (minute === failure?.minute || lanes.some(({ marks }) => marks.has(minute))) {
      return minute;
    }
  }
  return state.minute;
}

/**
 * Returns the tooltip for a pixel: the time, the score, and the events of any mark that is there.
 * @param {Pixel} pixel
 * @returns {string[]}
 */
function tooltipAt(pixel) {
  const { minute, mark } = hitTest(pixel);
  const lines = [`${formatClock(minute)}, score ${formatNumber(chart.scores[minute])}`];
  if (mark) {
    lines.push(...mark.lines);
    if (mark.count > MAX_TOOLTIP_LINES) {
      lines.push(`and ${mark.count - MAX_TOOLTIP_LINES} more`);
    }
  }
  return [lines.join("\n")];
}

/**
 * Returns the pixel of every mark, lane by lane. The keyboard's cursor visits these pixels.
 * @returns {Pixel[]}
 */
function markPixels() {
  /** @type {Pixel[]} */
  const pixels = [];
  for (const [index, { marks }] of chart.lanes.entries()) {
    const y = laneTop(index) + LANE_HEIGHT / 2;
    for (const minute of marks.keys()) {
      pixels.push([minuteToX(minute), y]);
    }
  }
  return pixels;
}

/**
 * Sets up the timeline. A click on it, or a drag with the mouse, moves the replay to that minute.
 * @param {(minute: number) => void} seek moves the replay to a minute
 */
export function mountTimeline(seek) {
  /** @type {(pixel: Pixel) => void} */
  const seekToPixel = (pixel) => seek(hitTest(pixel).minute);

  const repaint = autoCanvas(canvas, paint);
  const refreshTooltip = inspectCanvas(canvas, {
    details: tooltipAt,
    places: markPixels,
    choose: seekToPixel,
  });
  watch(() => {
    if (chart.snorkeler !== state.snorkeler) {
      chart = buildChart();
      refreshTooltip();
    }
    repaint();
  }, "throttled");
  canvas.addEventListener("pointermove", (event) => {
    const isMouseDrag = event.pointerType === "mouse" && event.buttons === 1;
    if (isMouseDrag) {
      seekToPixel([event.offsetX, event.offsetY]);
    }
  });
}
