// Shows tooltips for the mouse, for touch and for the keyboard.
//
// An element with a `data-tip` attribute gets a tooltip automatically. A canvas gets tooltips
// through `inspectCanvas`. Keyboard users reach a table, a chart or a canvas with Tab, and then
// move a *cursor*, which is a ring round the current item, with the arrow keys.

import { element, hideTooltip, showTooltip } from "reports/page.js";

/** @typedef {[x: number, y: number]} Pixel */
/** @typedef {(Node | string)[]} Details */

/** In pixels: how far from a mark a finger may land. */
const FINGER_REACH = 22;

const cursor = document.body.appendChild(element("div", { id: "cursor", hidden: "" }));
/** Shows the details that the keyboard is at. @type {(() => void) | null} */
let showAtCursor = null;

function dismiss() {
  showAtCursor = null;
  cursor.hidden = true;
  hideTooltip();
}

/**
 * @param {DOMRect} box
 * @returns {Pixel}
 */
function middle({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

/**
 * @param {DOMRect} box in the window
 * @param {Details} details
 */
function showBeside(box, details) {
  const [x, y] = middle(box);
  Object.assign(cursor.style, { left: `${x}px`, top: `${y}px`, width: `${box.width}px`, height: `${box.height}px` });
  showTooltip({ clientX: x, clientY: box.bottom }, ...details);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} cost Infinity rules an item out
 * @returns {number} the place of the cheapest, or -1
 */
function cheapest(items, cost) {
  const costs = items.map(cost);
  return costs.reduce((best, one, index) => (one < (costs[best] ?? Infinity) ? index : best), -1);
}

/**
 * ← and → go through the places in order, so that none is out of reach; ↑ and ↓ go by position.
 * @param {Pixel[]} places
 * @param {number} from
 * @param {string} key
 * @returns {number | undefined} undefined for other keys
 */
function stepFrom(places, from, key) {
  const sign = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!sign) return { ArrowLeft: Math.max(from - 1, 0), ArrowRight: from + 1, Home: 0, End: places.length - 1 }[key];
  const [fromX, fromY] = places[from];
  const next = cheapest(places, ([x, y]) => (sign * (y - fromY) > 0.5 ? sign * (y - fromY) + 2 * Math.abs(x - fromX) : Infinity));
  return next < 0 ? from : next;
}

/**
 * Makes `host` one stop for Tab, in which the arrows move a cursor.
 * @template Stop
 * @param {HTMLElement | SVGElement} host
 * @param {object} guide
 * @param {() => Stop[]} guide.stops
 * @param {(stop: Stop) => Pixel} guide.place among the others
 * @param {(stop: Stop) => DOMRect} guide.box in the window
 * @param {(stop: Stop) => Details} guide.details
 * @param {(stop: Stop) => void} [guide.reveal]
 * @param {(stop: Stop) => void} [guide.choose] on Enter
 */
function addCursor(host, { stops, place, box, details, reveal, choose }) {
  let index = 0;
  // A click focuses it too, but should leave the arrows to the page.
  let isActive = false;
  /** @type {(all: Stop[], to: number) => void} */
  const goTo = (all, to) => {
    if (all.length === 0) return;
    index = Math.min(to, all.length - 1);
    const stop = all[index];
    reveal?.(stop);
    cursor.hidden = false;
    showAtCursor = () => showBeside(box(stop), details(stop));
    showAtCursor();
  };
  host.tabIndex = 0;
  host.addEventListener("pointerdown", () => (isActive = false));
  host.addEventListener("focus", () => {
    isActive = host.matches(":focus-visible");
    if (isActive) goTo(stops(), index);
  });
  host.addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
    const all = isActive && target === host && !altKey && !ctrlKey && !metaKey ? stops() : [];
    if (all.length === 0) return;
    index = Math.min(index, all.length - 1);
    if (key === "Enter") choose?.(all[index]);
    const next = key === "Enter" ? index : stepFrom(all.map(place), index, key);
    if (next === undefined) return;
    event.preventDefault();
    goTo(all, next);
  });
}

/**
 * Adds tooltips to a canvas. A tooltip appears under the mouse, after a tap, and at the keyboard's
 * cursor. Every point is measured from the canvas's top left corner.
 * @param {HTMLElement} canvas
 * @param {object} guide all in pixels from the canvas's corner
 * @param {(pixel: Pixel) => Details} guide.details
 * @param {() => Pixel[]} guide.places where the cursor stops, in order
 * @param {(pixel: Pixel) => void} [guide.choose] on a click, a tap or Enter
 * @param {() => boolean} [guide.isDragged] whether the latest press has become a drag
 * @returns {() => void} brings the details on show up to date
 */
export function inspectCanvas(canvas, { details, places, choose, isDragged }) {
  /** @type {MouseEvent | null} */
  let pointer = null;
  /** @type {(event: MouseEvent) => Pixel} */
  const pixelOf = ({ clientX, clientY }) => {
    const { x, y } = canvas.getBoundingClientRect();
    return [clientX - x, clientY - y];
  };
  const refresh = () => {
    if (pointer) showTooltip(pointer, ...details(pixelOf(pointer)));
    else if (document.activeElement === canvas) showAtCursor?.();
  };
  canvas.addEventListener("pointermove", (event) => {
    dismiss();
    pointer = event.buttons && isDragged?.() ? null : event;
    refresh();
  });
  canvas.addEventListener("click", (event) => {
    if (isDragged?.()) return;
    choose?.(pixelOf(event));
    pointer = event;
    refresh();
  });
  for (const type of ["pointerover", "scroll", "focusin"]) {
    document.addEventListener(type, () => (pointer = null), { capture: true, passive: true });
  }
  addCursor(canvas, {
    stops: places,
    place: (pixel) => pixel,
    box: ([x, y]) => {
      const corner = canvas.getBoundingClientRect();
      return new DOMRect(corner.x + x, corner.y + y, 0, 0);
    },
    details,
    choose,
  });
  return refresh;
}

/**
 * @param {Element} owner
 * @returns {Details}
 */
function tipOf(owner) {
  return [owner.getAttribute("data-tip") ?? ""];
}

/**
 * @param {Element} owner
 * @returns {Element} what is drawn of it; in Firefox, the group round a marker is as large as its chart
 */
function markOf(owner) {
  return owner.querySelector(":scope > svg > .marker") ?? owner;
}

/**
 * @param {Element} host
 * @returns {Element[]} those in or at it that have a tip and are on show
 */
function tipOwners(host) {
  return [host, ...host.querySelectorAll("[data-tip]")].filter((one) => one.hasAttribute("data-tip") && one.checkVisibility());
}

/**
 * Lets the arrows go through the tips in `host`. Those that the page starts with need no call.
 * @param {HTMLElement | SVGElement} host
 */
export function inspectTips(host) {
  addCursor(host, {
    stops: () => tipOwners(host),
    place: (owner) => middle(markOf(owner).getBoundingClientRect()),
    box: (owner) => markOf(owner).getBoundingClientRect(),
    details: tipOf,
    reveal: (owner) => markOf(owner).scrollIntoView({ block: "nearest", inline: "nearest" }),
  });
}

/**
 * @param {MouseEvent} event
 * @returns {Element | null | undefined} the owner of a tip under it, or in a chart, close by
 */
function ownerNear({ target, clientX, clientY }) {
  if (!(target instanceof Element)) return null;
  const chart = target.closest("figure > div:has(> svg)");
  const near = chart ? tipOwners(chart) : [];
  const nearest = cheapest(near, (owner) => {
    const [x, y] = middle(markOf(owner).getBoundingClientRect());
    const distance = Math.hypot(x - clientX, y - clientY);
    return distance <= FINGER_REACH ? distance : Infinity;
  });
  return target.closest("[data-tip]") ?? near[nearest];
}

/** @param {MouseEvent} event */
function showPointedTip(event) {
  const owner = ownerNear(event);
  if (owner) showTooltip(event, ...tipOf(owner));
}

document.addEventListener("pointerdown", dismiss, { capture: true });
document.addEventListener("pointerover", (event) => {
  if (showAtCursor) return;
  hideTooltip();
  showPointedTip(event);
});
document.addEventListener("click", (event) => event.detail > 0 && showPointedTip(event));
// A control shows the tip of its label or its row.
document.addEventListener("focusin", ({ target }) => {
  const owner = target instanceof Element && target.matches(":is(button, input):focus-visible") && target.closest("[data-tip]");
  if (!owner) return;
  showAtCursor = () => showBeside(markOf(owner).getBoundingClientRect(), tipOf(owner));
  showAtCursor();
});
document.addEventListener("focusout", () => showAtCursor && dismiss());
document.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
document.addEventListener("scroll", () => (showAtCursor ?? hideTooltip)(), { capture: true, passive: true });

const plainOwners = [...document.querySelectorAll("[data-tip]:not(:has(button, input))")];
for (const host of new Set(plainOwners.map((owner) => owner.closest("table") ?? owner.closest("svg.chart") ?? owner))) {
  inspectTips(/** @type {HTMLElement | SVGElement} */ (host));
}
