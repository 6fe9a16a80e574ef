// Shows tooltips for the mouse, for touch and for the keyboard.
//
// An element with a `data-tip` attribute gets a tooltip automatically. A canvas gets tooltips
// through `inspectCanvas`. Keyboard users reach a table, a chart or a canvas with Tab, and then
// move a *cursor*, which is a ring round the current item, with the arrow keys.

import { element, hideTooltip, showTooltip } from "reports/page.js";

/** @typedef {[x: number, y: number]} Pixel A point, in CSS pixels. */
/** @typedef {(Node | string)[]} Details The content of a tooltip. An empty list means no tooltip. */

/** How far from a chart's marker a tap may land and still select the marker, in pixels. */
const TOUCH_RADIUS = 22;

const cursor = document.body.appendChild(element("div", { id: "cursor", hidden: "" }));

/**
 * Redraws the tooltip that the keyboard has opened. It is null when there is no such tooltip.
 * @type {(() => void) | null}
 */
let showKeyboardTooltip = null;

/**
 * The event that opened the `data-tip` tooltip at the pointer, or null if no such tooltip is open.
 * @type {MouseEvent | null}
 */
let tipPointer = null;

/**
 * Returns whether a scroll event has moved the element at which a pointer event happened. A list
 * that scrolls elsewhere on the page has not.
 * @param {Event} scroll
 * @param {MouseEvent | null} pointer
 * @returns {boolean}
 */
function hasMoved({ target: box }, pointer) {
  return box instanceof Node && pointer?.target instanceof Node && box.contains(pointer.target);
}

/** Hides the tooltip and the keyboard's cursor. */
function dismiss() {
  showKeyboardTooltip = null;
  tipPointer = null;
  cursor.hidden = true;
  hideTooltip();
}

/**
 * Returns the centre of a rectangle.
 * @param {DOMRect} box
 * @returns {Pixel}
 */
function centreOf({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

/**
 * Moves the keyboard's cursor onto `box`, and shows a tooltip at the bottom of the box.
 * @param {DOMRect} box in the window's coordinates
 * @param {Details} details
 */
function showBeside(box, details) {
  const [x, y] = centreOf(box);
  Object.assign(cursor.style, { left: `${x}px`, top: `${y}px`, width: `${box.width}px`, height: `${box.height}px` });
  showTooltip({ clientX: x, clientY: box.bottom }, ...details);
}

/**
 * Returns the index of the first item with the lowest cost, or -1 if no item has a finite cost.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} costOf returns Infinity to rule an item out
 * @returns {number}
 */
function indexOfCheapest(items, costOf) {
  let bestIndex = -1;
  let bestCost = Infinity;
  for (const [index, item] of items.entries()) {
    const cost = costOf(item);
    if (cost < bestCost) {
      bestIndex = index;
      bestCost = cost;
    }
  }
  return bestIndex;
}

/**
 * Returns the index of the nearest point above or below the point at `from`. If there is no point
 * in that direction, it returns `from`.
 * @param {Pixel[]} points
 * @param {number} from
 * @param {-1 | 1} direction -1 for up, and 1 for down
 * @returns {number}
 */
function stepVertically(points, from, direction) {
  const [fromX, fromY] = points[from];
  const nearest = indexOfCheapest(points, ([x, y]) => {
    const advance = direction * (y - fromY);
    // A point within half a pixel is in the same row. Sideways distance counts double, so that the
    // cursor tends to stay in its column.
    return advance > 0.5 ? advance + 2 * Math.abs(x - fromX) : Infinity;
  });
  return nearest < 0 ? from : nearest;
}

/**
 * Returns the index of the point to which a key moves the cursor from the point at `from`.
 *
 * ← and → go through the points in the order of the list, so that every point can be reached.
 * ↑ and ↓ go by position on the screen.
 * @param {Pixel[]} points
 * @param {number} from
 * @param {string} key
 * @returns {number | undefined} undefined if the key does not move the cursor
 */
function stepFrom(points, from, key) {
  const last = points.length - 1;
  switch (key) {
    case "ArrowLeft":
      return Math.max(from - 1, 0);
    case "ArrowRight":
      return Math.min(from + 1, last);
    case "ArrowUp":
      return stepVertically(points, from, -1);
    case "ArrowDown":
      return stepVertically(points, from, 1);
    case "Home":
      return 0;
    case "End":
      return last;
    default:
      return undefined;
  }
}

/**
 * Lets keyboard users explore `host`. The element becomes a single stop for the Tab key, and the
 * arrow keys then move the cursor between the items in it.
 * @template Item
 * @param {HTMLElement | SVGElement} host
 * @param {object} options
 * @param {() => Item[]} options.items returns the items that the cursor can visit, in order
 * @param {(item: Item) => Pixel} options.position returns an item's position relative to the other items
 * @param {(item: Item) => DOMRect} options.box returns an item's rectangle in the window
 * @param {(item: Item) => Details} options.details returns the content of an item's tooltip
 * @param {(item: Item) => void} [options.reveal] scrolls an item into view
 * @param {(item: Item) => void} [options.choose] is called when the user presses Enter on an item
 */
function addKeyboardCursor(host, { items, position, box, details, reveal, choose }) {
  let index = 0;
  // A click also focuses the host. The arrow keys should then keep their usual job on the page, so
  // the cursor works only after the keyboard has moved the focus here.
  let hasKeyboardFocus = false;

  /** @type {(allItems: Item[], newIndex: number) => void} */
  const moveTo = (allItems, newIndex) => {
    if (allItems.length === 0) return;
    index = Math.min(newIndex, allItems.length - 1);
    const item = allItems[index];
    reveal?.(item);
    cursor.hidden = false;
    showKeyboardTooltip = () => showBeside(box(item), details(item));
    showKeyboardTooltip();
  };

  host.tabIndex = 0;
  host.addEventListener("pointerdown", () => {
    hasKeyboardFocus = false;
  });
  host.addEventListener("focus", () => {
    hasKeyboardFocus = host.matches(":focus-visible");
    if (hasKeyboardFocus) moveTo(items(), index);
  });
  host.addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
    if (!hasKeyboardFocus || target !== host || altKey || ctrlKey || metaKey) return;

    const allItems = items();
    if (allItems.length === 0) return;
    // The list may have become shorter since the last key press.
    index = Math.min(index, allItems.length - 1);

    if (key === "Enter") choose?.(allItems[index]);
    const newIndex = key === "Enter" ? index : stepFrom(allItems.map(position), index, key);
    if (newIndex === undefined) return;
    event.preventDefault();
    moveTo(allItems, newIndex);
  });
}

/**
 * Adds tooltips to a canvas. A tooltip appears under the mouse, after a tap, and at the keyboard's
 * cursor. Every point is measured from the canvas's top left corner.
 * @param {HTMLElement} canvas
 * @param {object} options
 * @param {(pixel: Pixel) => Details} options.details returns the tooltip's content for a point
 * @param {() => Pixel[]} options.places returns the points that the keyboard's cursor visits, in order
 * @param {(pixel: Pixel) => void} [options.choose] is called on a click, a tap or Enter
 * @param {() => boolean} [options.isDragged] returns whether the latest press has become a drag
 * @returns {() => void} a function that refreshes the open tooltip, to call when the picture changes
 */
export function inspectCanvas(canvas, { details, places, choose, isDragged }) {
  /**
   * The event that placed the pointer's tooltip, or null if the pointer has no tooltip here.
   * @type {MouseEvent | null}
   */
  let pointer = null;

  /** @type {(event: MouseEvent) => Pixel} */
  const pixelOf = ({ clientX, clientY }) => {
    const corner = canvas.getBoundingClientRect();
    return [clientX - corner.x, clientY - corner.y];
  };
  const refresh = () => {
    if (pointer) showTooltip(pointer, ...details(pixelOf(pointer)));
    else if (document.activeElement === canvas) showKeyboardTooltip?.();
  };
  const forgetPointer = () => {
    pointer = null;
  };

  canvas.addEventListener("pointermove", (event) => {
    dismiss();
    const isDragging = event.buttons !== 0 && isDragged?.();
    pointer = isDragging ? null : event;
    refresh();
  });
  canvas.addEventListener("click", (event) => {
    if (isDragged?.()) return;
    choose?.(pixelOf(event));
    pointer = event;
    refresh();
  });
  // After any of these events, the stored position may not be over the canvas any more.
  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, forgetPointer, { capture: true, passive: true });
  }
  /** @type {(scroll: Event) => void} */
  const hideIfMoved = (scroll) => {
    if (!hasMoved(scroll, pointer)) return;
    forgetPointer();
    hideTooltip();
  };
  document.addEventListener("scroll", hideIfMoved, { capture: true, passive: true });

  addKeyboardCursor(canvas, {
    items: places,
    position: (pixel) => pixel,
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
 * Returns the content of the tooltip for an element with a `data-tip` attribute.
 * @param {Element} owner
 * @returns {Details}
 */
function tipOf(owner) {
  return [owner.getAttribute("data-tip") ?? ""];
}

/**
 * Returns the element whose rectangle shows where a tooltip's owner is drawn.
 *
 * Usually that is the owner itself. For a point in a chart it is the point's marker, because
 * Firefox makes the SVG group round a marker as large as the whole chart.
 * @param {Element} owner
 * @returns {Element}
 */
function visiblePartOf(owner) {
  return owner.querySelector(":scope > svg > .marker") ?? owner;
}

/**
 * Returns the visible elements that have a `data-tip` attribute, among `host` and its descendants.
 * @param {Element} host
 * @returns {Element[]}
 */
function tipOwnersIn(host) {
  const elements = [host, ...host.querySelectorAll("[data-tip]")];
  return elements.filter((owner) => owner.hasAttribute("data-tip") && owner.checkVisibility());
}

/**
 * Lets keyboard users step through the `data-tip` tooltips in `host` with the arrow keys.
 *
 * Call this for content that a script adds. The page's initial content is set up automatically.
 * @param {HTMLElement | SVGElement} host
 */
export function inspectTips(host) {
  addKeyboardCursor(host, {
    items: () => tipOwnersIn(host),
    position: (owner) => centreOf(visiblePartOf(owner).getBoundingClientRect()),
    box: (owner) => visiblePartOf(owner).getBoundingClientRect(),
    details: tipOf,
    reveal: (owner) => visiblePartOf(owner).scrollIntoView({ block: "nearest", inline: "nearest" }),
  });
}

/**
 * Returns the element with a `data-tip` attribute that lies under the pointer. Within a chart, it
 * falls back on the nearest such element within `TOUCH_RADIUS`.
 * @param {MouseEvent} event
 * @returns {Element | null}
 */
function tipOwnerNear({ target, clientX, clientY }) {
  if (!(target instanceof Element)) return null;
  const ownerUnderPointer = target.closest("[data-tip]");
  if (ownerUnderPointer) return ownerUnderPointer;

  const chart = target.closest("figure > div:has(> svg)");
  if (!chart) return null;
  const owners = tipOwnersIn(chart);
  const nearest = indexOfCheapest(owners, (owner) => {
    const [x, y] = centreOf(visiblePartOf(owner).getBoundingClientRect());
    const distance = Math.hypot(x - clientX, y - clientY);
    return distance <= TOUCH_RADIUS ? distance : Infinity;
  });
  return nearest < 0 ? null : owners[nearest];
}

/**
 * Shows the tooltip of the element that the pointer is on or near, if there is such an element.
 * @param {MouseEvent} event
 */
function showTipAtPointer(event) {
  const owner = tipOwnerNear(event);
  tipPointer = owner ? event : null;
  if (owner) showTooltip(event, ...tipOf(owner));
}

// An open tooltip follows changes to its `data-tip`, as when a replay moves on to another minute.
new MutationObserver(() => {
  if (showKeyboardTooltip) showKeyboardTooltip();
  else if (tipPointer) showTipAtPointer(tipPointer);
}).observe(document.body, { subtree: true, attributeFilter: ["data-tip"] });

document.addEventListener("pointerdown", dismiss, { capture: true });
document.addEventListener("pointerover", (event) => {
  if (showKeyboardTooltip) return;
  hideTooltip();
  showTipAtPointer(event);
});
document.addEventListener("click", (event) => {
  // A click that came from the keyboard has a `detail` of 0, and no useful position.
  if (event.detail > 0) showTipAtPointer(event);
});

// A button or an input that gets the keyboard's focus shows the tooltip of its label or its row.
document.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof Element) || !target.matches(":is(button, input):focus-visible")) return;
  const owner = target.closest("[data-tip]");
  if (!owner) return;
  showKeyboardTooltip = () => showBeside(visiblePartOf(owner).getBoundingClientRect(), tipOf(owner));
  showKeyboardTooltip();
});
document.addEventListener("focusout", () => {
  if (showKeyboardTooltip) dismiss();
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") dismiss();
});

/**
 * Keeps the keyboard's tooltip beside its item while the page scrolls, and hides any other tooltip
 * whose owner has moved.
 * @param {Event} scroll
 */
function followScroll(scroll) {
  if (showKeyboardTooltip) showKeyboardTooltip();
  else if (scroll.target === document || hasMoved(scroll, tipPointer)) dismiss();
}
document.addEventListener("scroll", followScroll, { capture: true, passive: true });

// An element without a control inside cannot get the focus by itself, so it needs a cursor. All
// such elements in one table or chart share a cursor, and so they take only one Tab stop.
const hosts = new Set();
for (const owner of document.querySelectorAll("[data-tip]:not(:has(button, input))")) {
  hosts.add(owner.closest("table") ?? owner.closest("svg.chart") ?? owner);
}
for (const host of hosts) inspectTips(host);
