// The map's controls: hover, click, drag, wheel, pinch and layers.

import { numberField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, element, formatNumber } from "reports/page.js";
import { glyphIcon } from "viewer/glyphs.js";
import { Camera } from "viewer/replay/camera.js";
import { firstSeenAt } from "viewer/replay/coverage.js";
import { Painter, creaturesOnShow } from "viewer/replay/painter.js";
import { d, formatCell, formatClock, noteAt, sameCell, snorkelers } from "viewer/replay/recording.js";
import { describeSpecies } from "viewer/replay/species.js";
import { setText, state, update, watch } from "viewer/replay/state.js";
import { score } from "viewer/replay/tally.js";

/** @import { Field } from "reports/address.js" */
/** @import { Pixel } from "viewer/replay/camera.js" */
/** @import { Cell, Track } from "viewer/replay/recording.js" */

const ZOOM_STEP = 1.5;
/** In pixels: how near the pointer must come, and how far it may slip in a click. */
const REACH = 10;
const SLIP = 4;
const MOST_CREATURES = 8;
const MOST_SNORKELERS = 4;
const LAYERS = Object.keys(state.layers);

const canvas = byId("map");
const camera = new Camera();
/** @type {Map<number, Pixel>} */
const pressed = new Map();
let dragged = 0;
let following = true;
let moved = () => {};

const repaint = autoCanvas(canvas, (context, width, height) => {
  Object.assign(camera, { width, height });
  if (state.snorkeler && following) camera.centreOn(state.snorkeler.track.glide(state.minute, state.fraction));
  new Painter(context, camera).paint();
  canvas.classList.toggle("zoomed", camera.zoom > 1);
  setText(byId("zoom-fit"), `${Math.round(100 * camera.zoom)}%`);
  moved();
});

/**
 * @param {0 | 1} axis
 * @returns {Field} the middle of the map, unless a snorkeler or the whole ocean decides it
 */
function centreField(axis) {
  const get = () => (camera.zoom === 1 || (state.snorkeler && following) ? null : camera.centre[axis]);
  return numberField(-d, d, get, (value) => {
    if (value === null) return;
    following = false;
    camera.centreOn(axis === 0 ? [value, camera.centre[1]] : [camera.centre[0], value]);
    repaint();
  });
}

/** @type {Record<string, Field>} */
export const mapFields = {
  zoom: numberField(1, 2 * d + 1, () => (camera.zoom > 1 ? camera.zoom : null), (factor) => {
    following = true;
    camera.zoom = factor ?? 1;
    camera.centreOn([0, 0]);
    repaint();
  }),
  x: centreField(0),
  y: centreField(1),
  hide: {
    expected: `over ${LAYERS.join(", ")}`,
    get: () => LAYERS.filter((name) => !state.layers[name]).join(" "),
    set(text) {
      const hidden = text.match(/[^\s,]+/g) ?? /** @type {string[]} */ ([]);
      update({ layers: Object.fromEntries(LAYERS.map((name) => [name, !hidden.includes(name)])) });
      return hidden.every((name) => LAYERS.includes(name));
    },
  },
};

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
 * @template Item
 * @param {Item[]} items
 * @param {number} most
 * @param {string} plural
 * @param {(item: Item) => (Node | string)[]} describe
 * @returns {(Node | string)[][]} a line for each of the first, and one for the rest
 */
function firstOf(items, most, plural, describe) {
  if (items.length <= most + 1) return items.map(describe);
  return [...items.slice(0, most).map(describe), [`and ${items.length - most} more ${plural}`]];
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
  const wildlife = creatures.filter(isHere).toSorted((a, b) => Number(b.kind.dangerous) - Number(a.kind.dangerous) || b.kind.happiness - a.kind.happiness);
  const lines = [
    ...firstOf(wildlife, MOST_CREATURES, "creatures", ({ kind, id }) => [glyphIcon(kind.glyph), element("strong", {}, `${kind.name} #${id} `), describeSpecies(kind)]),
    ...firstOf(snorkelers.filter(isHere), MOST_SNORKELERS, "snorkelers", (one) => {
      const about = [`${formatNumber(score(one))} points`, noteAt(one, minute).text].filter(Boolean).join(", ");
      return [element("strong", {}, `Snorkeler ${one.index} `), about];
    }),
  ];
  const seen = firstSeenAt(cell);
  const place = `${sameCell(cell, [0, 0]) ? "The boat" : "Cell"} ${formatCell(cell)}`;
  const history = seen === null ? "not seen yet" : `first seen at ${formatClock(seen)}`;
  return [element("div", { class: "muted" }, `${place}, ${history}`), ...lines.map((line) => element("div", {}, ...line))];
}

/** @returns {Pixel[]} the cells in view that hold someone, from west to east */
function occupiedCells() {
  const pixels = [...snorkelers, ...creaturesOnShow()].map(({ track }) => camera.toPixel(track.at(state.minute)));
  const inView = pixels.filter(([x, y]) => x >= 0 && x <= camera.width && y >= 0 && y <= camera.height);
  return [...new Map(inView.map((pixel) => [String(pixel), pixel])).values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** @param {Pixel} pixel */
function choose(pixel) {
  const clicked = nearest(snorkelers, pixel);
  if (clicked) update({ snorkeler: clicked === state.snorkeler ? null : clicked });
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
  if (!from) return;
  pressed.set(event.pointerId, to);
  dragged += Math.hypot(to[0] - from[0], to[1] - from[1]);
  if (dragged <= SLIP) return;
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

/** @param {WheelEvent} event */
function turnWheel(event) {
  // With nothing left to zoom out of, the wheel scrolls the page.
  if (camera.zoom === 1 && event.deltaY >= 0) return;
  event.preventDefault();
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
  zoom(ZOOM_STEP ** (-pixels / 150), pixelOf(event));
}

/** @param {() => void} listener called whenever the zoom or the middle may have changed */
export function onMapMove(listener) {
  moved = listener;
}

export function mountMap() {
  canvas.addEventListener("pointerdown", (event) => {
    if (pressed.size === 0) dragged = 0;
    pressed.set(event.pointerId, pixelOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => pressed.delete(pointerId));
  canvas.addEventListener("wheel", turnWheel, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => zoom(0));
  for (const name of LAYERS) {
    const box = element("input", { type: "checkbox" });
    watch(() => (box.checked = state.layers[name]), "leisurely");
    box.addEventListener("change", () => update({ layers: { ...state.layers, [name]: box.checked } }));
    byId("layers").append(element("label", {}, box, name));
  }
  let followed = state.snorkeler;
  watch(() => {
    following ||= followed !== state.snorkeler;
    followed = state.snorkeler;
  });
  watch(repaint, "smooth");
  watch(inspectCanvas(canvas, { details, places: occupiedCells, choose, isDragged: () => dragged > SLIP }));
}
