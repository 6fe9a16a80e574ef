// The map's controls: hover, click, drag, wheel, pinch and layers.

import { autoCanvas, byId, element, formatNumber, hideTooltip, showTooltip } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Camera } from "viewer/replay/camera.js";
import { firstSeenAt } from "viewer/replay/coverage.js";
import { Painter, creaturesOnShow } from "viewer/replay/painter.js";
import { d, formatCell, formatClock, noteAt, sameCell, snorkelers } from "viewer/replay/recording.js";
import { describeSpecies } from "viewer/replay/species.js";
import { setText, state, update, watch } from "viewer/replay/state.js";
import { score } from "viewer/replay/tally.js";

/** @import { Pixel } from "viewer/replay/camera.js" */
/** @import { Cell, Track } from "viewer/replay/recording.js" */

const ZOOM_STEP = 1.5;
/** In pixels: how near the pointer must come, and how far it may slip in a click. */
const REACH = 10;
const SLIP = 4;
const MOST_LINES = 8;

const canvas = byId("map");
const camera = new Camera();
/** @type {Map<number, Pixel>} */
const pressed = new Map();
let dragged = 0;
let following = true;
/** @type {PointerEvent | null} */
let hovering = null;

const repaint = autoCanvas(canvas, (context, width, height) => {
  Object.assign(camera, { width, height });
  if (state.snorkeler && following) camera.centreOn(state.snorkeler.track.glide(state.minute, state.fraction));
  new Painter(context, camera).paint();
  canvas.classList.toggle("zoomed", camera.zoom > 1);
  setText(byId("zoom-fit"), `${Math.round(100 * camera.zoom)}%`);
});

/**
 * @param {MouseEvent} event
 * @returns {Pixel}
 */
function pixelOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/**
 * @template {{track: Track}} Mover
 * @param {Mover[]} movers
 * @param {Pixel} pixel
 * @returns {Mover | undefined} the nearest within reach
 */
function nearest(movers, [x, y]) {
  let [found, least] = [/** @type {Mover | undefined} */ (undefined), Math.max(REACH, camera.scale / 2)];
  for (const mover of movers) {
    const [moverX, moverY] = camera.toPixel(mover.track.at(state.minute));
    const distance = Math.hypot(moverX - x, moverY - y);
    if (distance < least) [found, least] = [mover, distance];
  }
  return found;
}

/**
 * @param {Pixel} pixel
 * @returns {Node[]} what is there
 */
function details(pixel) {
  const { minute } = state;
  const creatures = creaturesOnShow();
  const [x, y] = camera.toCell(pixel);
  /** @type {Cell} */
  const cell = nearest([...snorkelers, ...creatures], pixel)?.track.at(minute) ?? [Math.round(x), Math.round(y)];
  if (Math.max(...cell.map(Math.abs)) > d) return [];
  /** @type {(mover: {track: Track}) => boolean} */
  const isHere = ({ track }) => sameCell(track.at(minute), cell);
  const lines = [
    ...snorkelers.filter(isHere).map((one) => {
      const about = [`${formatNumber(score(one))} points`, noteAt(one, minute).text].filter(Boolean).join(", ");
      return [element("strong", {}, `Snorkeler ${one.index} `), about];
    }),
    ...creatures.filter(isHere).map(({ kind, id }) => [glyphIcon(kind.glyph), element("strong", {}, `${kind.name} #${id} `), describeSpecies(kind)]),
  ];
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES, Infinity, [`and ${lines.length - MOST_LINES} more`]);
  const seen = firstSeenAt(cell);
  const place = `${sameCell(cell, [0, 0]) ? "The boat" : "Cell"} ${formatCell(cell)}`;
  const history = seen === null ? "not seen yet" : `first seen at ${formatClock(seen)}`;
  return [element("div", { class: "muted" }, `${place}, ${history}`), ...lines.map((line) => element("div", {}, ...line))];
}

function showDetails() {
  if (hovering) showTooltip(hovering, ...details(pixelOf(hovering)));
}

function stopHovering() {
  hovering = null;
  hideTooltip();
}

/**
 * @param {number} factor
 * @param {Pixel} [anchor]
 */
function zoom(factor, anchor) {
  if (anchor) following = false;
  camera.zoomBy(factor, anchor);
  repaint();
}

/** @param {PointerEvent} event */
function move(event) {
  const [from, to] = [pressed.get(event.pointerId), pixelOf(event)];
  if (!from) {
    hovering = event;
    showDetails();
    return;
  }
  pressed.set(event.pointerId, to);
  dragged += Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (dragged <= SLIP) return;
  stopHovering();
  following = false;
  const otherFinger = [...pressed.values()].find((pixel) => pixel !== to);
  if (otherFinger) {
    /** @type {(pixel: Pixel) => number} */
    const spread = ([x, y]) => Math.max(1, Math.hypot(x - otherFinger[0], y - otherFinger[1]));
    camera.zoomBy(spread(to) / spread(from), otherFinger);
  } else {
    camera.panBy([to[0] - from[0], to[1] - from[1]]);
  }
  repaint();
}

/** @param {PointerEvent} event */
function release(event) {
  if (!pressed.delete(event.pointerId) || dragged > SLIP) return;
  const clicked = nearest(snorkelers, pixelOf(event));
  if (clicked) update({ snorkeler: clicked === state.snorkeler ? null : clicked });
  // A finger cannot hover, so a tap shows the details.
  showTooltip(event, ...details(pixelOf(event)));
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  // With nothing left to zoom out of, the wheel scrolls the page.
  if (camera.zoom === 1 && event.deltaY >= 0) return;
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
  zoom(ZOOM_STEP ** (-pixels / 150), pixelOf(event));
}

export function mountMap() {
  canvas.addEventListener("pointerdown", (event) => {
    if (pressed.size === 0) dragged = 0;
    pressed.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("mouseleave", stopHovering);
  canvas.addEventListener("wheel", turnWheel, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => zoom(0));
  for (const name of Object.keys(state.layers)) {
    const box = element("input", { type: "checkbox", checked: "" });
    box.addEventListener("change", () => update({ layers: { ...state.layers, [name]: box.checked } }));
    byId("layers").append(element("label", {}, box, name));
  }
  let followed = state.snorkeler;
  watch(() => {
    following ||= followed !== state.snorkeler;
    followed = state.snorkeler;
  });
  watch(repaint, "smooth");
  watch(showDetails);
}
