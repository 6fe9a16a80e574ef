// The map's controls: clicking, dragging, zooming with the wheel or a pinch, and the checkboxes for
// the layers. painter.js draws the map.

import { numberField, wordField } from "reports/address.js";
import { inspectCanvas } from "reports/details.js";
import { autoCanvas, byId, element } from "reports/page.js";
import { Camera } from "viewer/replay/camera.js";
import { occupiedPixels, pickNearest, tooltipAt } from "viewer/replay/map-tooltip.js";
import { Painter } from "viewer/replay/painter.js";
import { BOAT, d, snorkelers } from "viewer/replay/recording.js";
import { setText, state, toggleSnorkeler, update, watch } from "viewer/replay/state.js";
import { hasMarks } from "viewer/replay/thoughts.js";

/** @import { Field } from "reports/address.js" */
/** @import { Pixel } from "viewer/replay/camera.js" */

/** The factor by which one press of a zoom button changes the zoom. */
const ZOOM_STEP = 1.5;
/** The distance that the wheel scrolls for one `ZOOM_STEP`, in pixels. */
const WHEEL_PIXELS_PER_STEP = 150;
/** The assumed height of a line in pixels, for a wheel that reports its movement in lines. */
const WHEEL_PIXELS_PER_LINE = 30;
/** A press counts as a click until the pointer has moved this many pixels, and then as a drag. */
const DRAG_THRESHOLD = 4;
const LAYER_NAMES = Object.keys(state.layers);
/** @type {Record<string, string>} */
const LAYER_TOOLTIPS = {
  Trails: "Show the path that each snorkeler has swum",
  Sight: "Show how far each snorkeler can see",
  Danger: "Show the cells that are too close to a dangerous creature",
  Letters: "Show the letters being pressed, and the places that they report",
  Marks: "Show the cells that the snorkelers point out",
  Explored: "Lighten the water that has been in sight",
};

const canvas = byId("map");
const camera = new Camera();
const repaint = autoCanvas(canvas, paint);
const refreshTooltip = inspectCanvas(canvas, {
  details: (pixel) => tooltipAt(camera, pixel),
  places: () => occupiedPixels(camera),
  choose: onClick,
  isDragged: () => dragDistance > DRAG_THRESHOLD,
});

/**
 * The latest position of each pointer that is pressed, by the pointer's id. A pinch has two.
 * @type {Map<number, Pixel>}
 */
const pressedPointers = new Map();
/** How far the pointers have moved since the current press began, in pixels. */
let dragDistance = 0;
/** Whether the camera follows the selected snorkeler. Moving the map by hand turns this off. */
let isFollowing = true;
let moveListener = () => {};

/**
 * Paints the map, and updates the controls that show its zoom.
 * @param {CanvasRenderingContext2D} context
 * @param {number} width
 * @param {number} height
 */
function paint(context, width, height) {
  camera.width = width;
  camera.height = height;
  if (state.snorkeler && isFollowing) {
    camera.centreOn(state.snorkeler.track.interpolate(state.minute, state.fraction));
  }
  new Painter(context, camera).paint();

  canvas.classList.toggle("zoomed", camera.zoom > 1);
  setText(byId("zoom-fit"), `${Math.round(100 * camera.zoom)}%`);
  moveListener();
}

/**
 * Returns the field that keeps the zoom in the URL.
 * @returns {Field}
 */
function zoomField() {
  const getZoom = () => (camera.zoom > 1 ? camera.zoom : null);
  return numberField(1, 2 * d + 1, getZoom, (zoom) => {
    isFollowing = true;
    camera.zoom = zoom ?? 1;
    camera.centreOn(BOAT);
    repaint();
  });
}

/**
 * Returns the field that keeps one coordinate of the map's centre in the URL. The field is empty
 * while the map shows the whole ocean or follows a snorkeler.
 * @param {"x" | "y"} axis
 * @returns {Field}
 */
function centreField(axis) {
  const getCoordinate = () => {
    if (camera.zoom === 1 || (state.snorkeler && isFollowing)) {
      return null;
    }
    const [x, y] = camera.centre;
    return axis === "x" ? x : y;
  };
  return numberField(-d, d, getCoordinate, (value) => {
    if (value === null) {
      return;
    }
    isFollowing = false;
    const [x, y] = camera.centre;
    camera.centreOn(axis === "x" ? [value, y] : [x, value]);
    repaint();
  });
}

/**
 * Returns the field that keeps the names of the hidden layers in the URL.
 * @returns {Field}
 */
function hiddenLayersField() {
  return {
    expected: `over ${LAYER_NAMES.join(", ")}`,
    get: () => LAYER_NAMES.filter((name) => !state.layers[name]).join(" "),
    set(text) {
      const hidden = text.split(/[\s,]+/).filter((name) => name !== "");
      const layers = Object.fromEntries(LAYER_NAMES.map((name) => [name, !hidden.includes(name)]));
      update({ layers });
      return hidden.every((name) => LAYER_NAMES.includes(name));
    },
  };
}

/**
 * The settings of the map that are kept in the URL.
 * @type {Record<string, Field>}
 */
export const mapFields = {
  zoom: zoomField(),
  x: centreField("x"),
  y: centreField("y"),
  hide: hiddenLayersField(),
  unseen: wordField(
    ["no", "yes"],
    "no",
    () => (state.showsUnseen ? "yes" : "no"),
    (word) => update({ showsUnseen: word === "yes" }),
  ),
};

/**
 * Returns the pixel of the canvas at which an event happened.
 * @param {MouseEvent} event
 * @returns {Pixel}
 */
function pixelOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/**
 * Returns the distance between two pixels.
 * @param {Pixel} a
 * @param {Pixel} b
 * @returns {number}
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * Selects or deselects the snorkeler at a pixel, if a snorkeler is there.
 * @param {Pixel} pixel
 */
function onClick(pixel) {
  const snorkeler = pickNearest(camera, snorkelers, pixel);
  if (snorkeler) {
    toggleSnorkeler(snorkeler);
  }
}

/**
 * Multiplies the zoom by `factor`. A factor of 0 zooms all the way out.
 * @param {number} factor
 * @param {Pixel} [anchor] the pixel to zoom towards. Giving one stops the camera from following.
 */
function zoomBy(factor, anchor) {
  if (anchor) {
    isFollowing = false;
  }
  camera.zoomBy(factor, anchor);
  repaint();
  refreshTooltip();
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  if (pressedPointers.size === 0) {
    dragDistance = 0;
  }
  pressedPointers.set(event.pointerId, pixelOf(event));
  canvas.setPointerCapture(event.pointerId);
}

/**
 * Pans the map while one pointer is pressed, and zooms it while two are pressed.
 * @param {PointerEvent} event
 */
function onPointerMove(event) {
  const from = pressedPointers.get(event.pointerId);
  if (!from) {
    return;
  }
  const to = pixelOf(event);
  pressedPointers.set(event.pointerId, to);
  dragDistance += distance(to, from);
  if (dragDistance <= DRAG_THRESHOLD) {
    return;
  }

  isFollowing = false;
  const otherFinger = [...pressedPointers.values()].find((pixel) => pixel !== to);
  if (otherFinger) {
    const oldSpread = Math.max(1, distance(from, otherFinger));
    const newSpread = Math.max(1, distance(to, otherFinger));
    camera.zoomBy(newSpread / oldSpread, otherFinger);
  } else {
    camera.panBy([to[0] - from[0], to[1] - from[1]]);
  }
  repaint();
}

/**
 * Zooms towards the pointer.
 * @param {WheelEvent} event
 */
function onWheel(event) {
  // When the map cannot zoom out any further, the wheel scrolls the page.
  if (camera.zoom === 1 && event.deltaY >= 0) {
    return;
  }
  event.preventDefault();
  const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  const pixels = isInPixels ? event.deltaY : WHEEL_PIXELS_PER_LINE * event.deltaY;
  zoomBy(ZOOM_STEP ** (-pixels / WHEEL_PIXELS_PER_STEP), pixelOf(event));
}

/**
 * Creates the labelled checkbox that shows or hides a layer.
 * @param {string} name a key of `state.layers`
 * @returns {HTMLElement}
 */
function layerCheckbox(name) {
  const checkbox = element("input", { type: "checkbox" });
  checkbox.addEventListener("change", () => {
    update({ layers: { ...state.layers, [name]: checkbox.checked } });
  });
  watch(() => {
    checkbox.checked = state.layers[name];
  }, "throttled");
  return element("label", { title: LAYER_TOOLTIPS[name] }, checkbox, name);
}

/** Shows or hides the creatures that the selected snorkeler cannot see, if one is selected. */
export function toggleUnseen() {
  if (state.snorkeler) {
    update({ showsUnseen: !state.showsUnseen });
  }
}

/**
 * Creates the labelled checkbox for `toggleUnseen`, which works only while a snorkeler is selected.
 * @returns {HTMLElement}
 */
function unseenCheckbox() {
  const checkbox = element("input", { type: "checkbox", id: "unseen" });
  checkbox.addEventListener("change", toggleUnseen);
  watch(() => {
    checkbox.checked = state.showsUnseen;
    checkbox.disabled = !state.snorkeler;
  }, "throttled");
  const title = "Faintly show the creatures that the selected snorkeler cannot see (U)";
  return element("label", { title }, checkbox, "Unseen");
}

/**
 * Sets the function to call whenever the map's zoom or centre may have changed.
 * @param {() => void} listener
 */
export function onMapMove(listener) {
  moveListener = listener;
}

/** Sets up the map and its controls. */
export function mountMap() {
  canvas.addEventListener("pointerdown", onPointerDown);
  canvas.addEventListener("pointermove", onPointerMove);
  canvas.addEventListener("lostpointercapture", (event) => pressedPointers.delete(event.pointerId));
  canvas.addEventListener("wheel", onWheel, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => zoomBy(0));
  const layers = LAYER_NAMES.filter((name) => name !== "Marks" || hasMarks);
  byId("layers").append(...layers.map(layerCheckbox), unseenCheckbox());

  // Selecting another snorkeler makes the camera follow again.
  let previousSnorkeler = state.snorkeler;
  watch(() => {
    if (state.snorkeler !== previousSnorkeler) {
      isFollowing = true;
    }
    previousSnorkeler = state.snorkeler;
  });
  watch(repaint, "every frame");
  watch(refreshTooltip);
}
