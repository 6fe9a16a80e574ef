// Helpers that every page shares: embedded data, safe creation of elements, local storage, the
// colour theme, canvases, tooltips and notices.

/**
 * Returns the value that the Rust method `Page::data` embedded in the page under this name.
 * @param {string} name
 * @returns {any}
 */
export function readData(name) {
  return JSON.parse(byId(`data-${name}`).textContent ?? "");
}

/**
 * Returns the element with this id, and throws an error if the page has no such element.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element "${id}"`);
  return found;
}

/**
 * Creates an element with these attributes and children. A child that is a string becomes a text
 * node, so it is never interpreted as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Creates a button that shows `text`, and calls `action` when it is clicked.
 * @param {string} text
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
export function actionButton(text, action) {
  const button = element("button", { type: "button" }, text);
  button.addEventListener("click", action);
  return button;
}

/**
 * Calls `use`, which reads or writes the browser's local storage, and catches any error. Storage
 * throws errors when it is full or has been switched off.
 * @template Result
 * @param {() => Result} use
 * @returns {Result | undefined} the result of `use`, or undefined if it threw an error
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/**
 * Formats a number for display, with thousands separators, at most two decimals and a
 * typographic minus sign.
 * @param {number} value
 * @returns {string}
 */
export function formatNumber(value) {
  // `|| 0` turns negative zero and NaN into 0.
  return numberFormat.format(value || 0).replace("-", "−");
}

/**
 * The colours that have been looked up in the current theme, by the name of their CSS variable.
 * @type {Map<string, string>}
 */
const colorCache = new Map();
/** @type {(() => void)[]} */
const themeListeners = [];
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * Returns a colour of the current theme in a form that a canvas accepts, as in `color("accent")`.
 * @param {string} name the name of a CSS variable in page.css, without the leading dashes
 * @returns {string}
 */
export function color(name) {
  let value = colorCache.get(name);
  if (!value) {
    // The variable holds a `light-dark()` expression, which only an element can resolve to a colour.
    const probe = document.body.appendChild(element("i", { style: `color: var(--${name})` }));
    value = getComputedStyle(probe).color;
    probe.remove();
    colorCache.set(name, value);
  }
  return value;
}

/** The number of series colours, which page.css defines as `--c0` to `--c15`. */
const SERIES_COLOR_COUNT = 16;

/**
 * Returns the colour for the data series with this index. The colours repeat after sixteen series.
 * @param {number} index
 * @returns {string}
 */
export function seriesColor(index) {
  return color(`c${index % SERIES_COLOR_COUNT}`);
}

/**
 * Registers a function to call after each change between the light and the dark theme.
 * @param {() => void} listener
 */
export function onThemeChange(listener) {
  themeListeners.push(listener);
}

/** Forgets the old theme's colours, and tells the listeners to redraw. */
function themeChanged() {
  colorCache.clear();
  for (const listener of themeListeners) listener();
}

/**
 * Repaints a canvas whenever its size or the theme changes. It also matches the canvas's resolution
 * to the screen's, so that the picture stays sharp.
 * @param {HTMLElement} canvas a canvas whose width and height are both set in CSS
 * @param {(context: CanvasRenderingContext2D, width: number, height: number) => void} paint
 *   draws the picture on the cleared canvas, with coordinates in CSS pixels
 * @returns {() => void} a function that repaints the canvas at once
 */
export function autoCanvas(canvas, paint) {
  const context = canvas instanceof HTMLCanvasElement ? canvas.getContext("2d") : null;
  if (!context) throw new Error(`"${canvas.id}" is not a canvas`);
  const repaint = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;

    const deviceWidth = Math.round(width * devicePixelRatio);
    const deviceHeight = Math.round(height * devicePixelRatio);
    // Setting a size resets the whole canvas, even if the size is unchanged.
    if (context.canvas.width !== deviceWidth) context.canvas.width = deviceWidth;
    if (context.canvas.height !== deviceHeight) context.canvas.height = deviceHeight;

    context.save();
    context.beginPath();
    context.clearRect(0, 0, deviceWidth, deviceHeight);
    context.scale(deviceWidth / width, deviceHeight / height);
    paint(context, width, height);
    context.restore();
  };
  new ResizeObserver(repaint).observe(canvas);
  onThemeChange(repaint);
  return repaint;
}

const tooltip = document.body.appendChild(element("div", { class: "tooltip", role: "tooltip", "aria-live": "polite", hidden: "" }));

/**
 * Shows `content` in the page's tooltip, beside the pointer. With no content, it hides the tooltip.
 * @param {{clientX: number, clientY: number}} pointer
 * @param {...(Node | string)} content
 */
export function showTooltip({ clientX, clientY }, ...content) {
  tooltip.replaceChildren(...content);
  tooltip.hidden = content.length === 0;

  // The tooltip is measured at the left edge, where the window's right edge does not squeeze it.
  tooltip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;

  // The offsets, in pixels, keep the tooltip clear of the pointer and of the window's edges.
  const fitsBelow = clientY + height + 24 < innerHeight;
  const top = fitsBelow ? clientY + 16 : clientY - height - 12;
  const left = Math.min(clientX + 14, innerWidth - width - 20);
  tooltip.style.left = `${Math.max(8, left)}px`;
  tooltip.style.top = `${Math.max(8, top)}px`;
}

/** Hides the page's tooltip. */
export function hideTooltip() {
  tooltip.hidden = true;
}

/** How long a notice stays visible, in milliseconds. */
const NOTICE_MS = 10_000;
const notice = document.body.appendChild(element("div", { id: "notice", role: "status" }));
let noticeTimer = 0;

/**
 * Shows a notice at the bottom of the window. The notice disappears after ten seconds, or when the
 * next notice replaces it. A call with no content removes the current notice.
 * @param {...(Node | string)} content
 */
export function notify(...content) {
  notice.replaceChildren(...content);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** The key in local storage for the reader's choice of theme. */
const THEME_KEY = "isnork theme";
// `data-theme` on the root element is "light", "dark", or empty to follow the system's theme.
const rootData = document.documentElement.dataset;

/** Switches between the light and the dark theme, and remembers the choice. */
function toggleTheme() {
  const systemTheme = systemIsDark.matches ? "dark" : "light";
  const oldTheme = rootData.theme || systemTheme;
  const newTheme = oldTheme === "dark" ? "light" : "dark";
  // After a switch back to the system's theme, the page follows the system again.
  const choice = newTheme === systemTheme ? "" : newTheme;

  rootData.theme = choice;
  withStorage(() => localStorage.setItem(THEME_KEY, choice));
  themeChanged();
}

rootData.theme = withStorage(() => localStorage.getItem(THEME_KEY)) ?? "";
systemIsDark.addEventListener("change", themeChanged);
byId("theme").addEventListener("click", toggleTheme);
