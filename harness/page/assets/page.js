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
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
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
 * @returns {Result | undefined} undefined if the browser refused
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const numbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/**
 * Formats a number for display, with thousands separators, at most two decimals and a
 * typographic minus sign.
 * @param {number} value
 * @returns {string}
 */
export function formatNumber(value) {
  return numbers.format(value || 0).replace("-", "−");
}

/** @type {Map<string, string>} */
const colors = new Map();
/** @type {(() => void)[]} */
const themeListeners = [];
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * A colour of the current theme in a form that a canvas takes, such as `color("accent")`.
 * @param {string} name a CSS variable without its dashes
 * @returns {string}
 */
export function color(name) {
  let value = colors.get(name);
  if (!value) {
    const probe = document.body.appendChild(element("i", { style: `color: var(--${name})` }));
    value = getComputedStyle(probe).color;
    probe.remove();
    colors.set(name, value);
  }
  return value;
}

/**
 * Returns the colour for the data series with this index. The colours repeat after sixteen series.
 * @param {number} index
 * @returns {string}
 */
export function seriesColor(index) {
  return color(`c${index % 16}`);
}

/** @param {() => void} listener called after each change between light and dark */
export function onThemeChange(listener) {
  themeListeners.push(listener);
}

function themeChanged() {
  colors.clear();
  for (const listener of themeListeners) listener();
}

/**
 * Repaints a canvas whenever its size or the theme changes. It also matches the canvas's resolution
 * to the screen's, so that the picture stays sharp.
 * @param {HTMLElement} canvas a canvas whose width and height are both set in CSS
 * @param {(context: CanvasRenderingContext2D, width: number, height: number) => void} paint
 *   draws on a cleared canvas, in CSS pixels
 * @returns {() => void} paints it now
 */
export function autoCanvas(canvas, paint) {
  const context = canvas instanceof HTMLCanvasElement ? canvas.getContext("2d") : null;
  if (!context) throw new Error(`"${canvas.id}" is not a canvas`);
  const repaint = () => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (context.canvas.width !== across) context.canvas.width = across;
    if (context.canvas.height !== down) context.canvas.height = down;
    context.save();
    context.beginPath();
    context.clearRect(0, 0, across, down);
    context.scale(across / width, down / height);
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
  tooltip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const top = clientY + height + 24 < innerHeight ? clientY + 16 : clientY - height - 12;
  tooltip.style.left = `${Math.max(8, Math.min(clientX + 14, innerWidth - width - 20))}px`;
  tooltip.style.top = `${Math.max(8, top)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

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

const THEME_KEY = "isnork theme";
const { dataset } = document.documentElement;
dataset.theme = withStorage(() => localStorage.getItem(THEME_KEY)) ?? "";
systemIsDark.addEventListener("change", themeChanged);
byId("theme").addEventListener("click", () => {
  const wasDark = dataset.theme ? dataset.theme === "dark" : systemIsDark.matches;
  // Switching back to the system's theme follows the system again.
  const theme = wasDark === systemIsDark.matches ? (wasDark ? "light" : "dark") : "";
  dataset.theme = theme;
  withStorage(() => localStorage.setItem(THEME_KEY, theme));
  themeChanged();
});
