// Finds flaws in a page's layout.
//
// Playwright copies the source of each exported function into the page and runs it there. So each
// function must contain all of its own helpers and constants.

/**
 * Returns a description of each flaw in the page's text. The flaws are:
 *
 * - broken: a word or a number is split across two lines;
 * - cut: only part of a number is visible;
 * - covered: a number overlaps other text;
 * - blanked: a table cell shows "…" although it is fully in view;
 * - the page is wider than the window.
 */
export function flawsOfText() {
  /**
   * Matches up to 24 characters between spaces. A longer run, such as a path, may not fit on any
   * line, so it is allowed to break.
   */
  const SHORT_RUN = /(?<!\S)\S{1,24}(?!\S)/g;
  /** Matches a number, such as "−1,234.5%" or "2:05", or a word of at least two letters. */
  const TOKEN = /[−+]?\d+([,.:]\d+)*%?|[\p{L}_]{2,}/gu;
  /** The elements that are meant to float above other text. */
  const OVERLAYS = ".playback, #notice, .tooltip, .toolbar, #orders";
  const TRANSPARENT = "rgba(0, 0, 0, 0)";
  const flaws = [];

  /**
   * Returns the rectangle within which an element's content can be seen. The rectangle excludes
   * whatever an ancestor clips, and whatever lies under a table's sticky first column.
   */
  function visibleArea(element) {
    const area = {
      left: 0,
      right: document.documentElement.clientWidth,
      top: -Infinity,
      bottom: Infinity,
    };
    const firstCell = element.closest("tr")?.cells[0];
    if (firstCell && !firstCell.contains(element) && getComputedStyle(firstCell).left === "0px") {
      area.left = firstCell.getBoundingClientRect().right;
    }

    for (let ancestor = element; ancestor; ancestor = ancestor.parentElement) {
      const { overflowX, contain, position } = getComputedStyle(ancestor);
      if (overflowX !== "visible" || contain === "content") {
        const { left, top, bottom } = ancestor.getBoundingClientRect();
        area.left = Math.max(area.left, left + ancestor.clientLeft);
        area.right = Math.min(area.right, left + ancestor.clientLeft + ancestor.clientWidth);
        area.top = Math.max(area.top, top);
        area.bottom = Math.min(area.bottom, bottom);
      }
      if (position === "fixed") {
        break;
      }
    }
    return area;
  }

  /** Returns the words and numbers in a text node, each with the rectangles that it occupies. */
  function tokensOf(node) {
    const tokens = [];
    for (const run of node.data.matchAll(SHORT_RUN)) {
      for (const match of run[0].matchAll(TOKEN)) {
        const text = match[0];
        const start = run.index + match.index;
        const range = new Range();
        range.setStart(node, start);
        range.setEnd(node, start + text.length);
        const boxes = [...range.getClientRects()].filter(({ width }) => width > 0);
        tokens.push({ text, boxes });
      }
    }
    return tokens;
  }

  /**
   * Reports the broken and cut tokens of a text node. Returns the tokens that are in view, and so
   * need checking for overlaps.
   */
  function checkTextNode(node) {
    const parent = node.parentElement;
    const isVisible =
      parent.checkVisibility({ visibilityProperty: true }) &&
      getComputedStyle(parent).color !== TRANSPARENT;
    if (!isVisible) {
      return [];
    }

    const area = visibleArea(parent);
    const where = `in "${node.data.slice(0, 40)}" of #${parent.closest("[id]")?.id ?? ""}`;
    const inView = [];
    // The comparisons allow a pixel or two for rounding.
    for (const { text, boxes } of tokensOf(node)) {
      const [box, ...laterBoxes] = boxes;
      if (laterBoxes.some(({ top }) => top > box.top + 2)) {
        flaws.push(`broken: ${text} ${where}`);
      }
      if (!box || box.right <= area.left + 1 || box.left >= area.right - 1) {
        continue;
      }

      const isNumber = /\d/.test(text);
      const crossesEdge = box.left < area.left - 1 || box.right > area.right + 1;
      if (isNumber && crossesEdge) {
        flaws.push(`cut: ${text} ${where}`);
      }
      if (box.top >= area.top && box.bottom <= area.bottom && !parent.closest(OVERLAYS)) {
        inView.push({ node, text, box, isNumber, where });
      }
    }
    return inView;
  }

  /** Reports each number that overlaps a token of another text node. */
  function checkOverlaps(tokens) {
    tokens.sort((a, b) => a.box.top - b.box.top);
    for (const [index, token] of tokens.entries()) {
      // A line's box is taller than its letters, so boxes may overlap a little vertically.
      const bottom = token.box.bottom - 0.35 * token.box.height;
      for (let next = index + 1; next < tokens.length && tokens[next].box.top < bottom; next++) {
        const other = tokens[next];
        const overlap =
          Math.min(token.box.right, other.box.right) - Math.max(token.box.left, other.box.left);
        if (overlap > 1 && token.node !== other.node && (token.isNumber || other.isNumber)) {
          flaws.push(`covered: ${token.text} by ${other.text} ${token.where}`);
        }
      }
    }
  }

  const tokensInView = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    tokensInView.push(...checkTextNode(walker.currentNode));
  }
  checkOverlaps(tokensInView);

  for (const cell of document.querySelectorAll(".cut")) {
    const { left, right } = cell.getBoundingClientRect();
    const area = visibleArea(cell);
    if (left > area.left && right < area.right) {
      flaws.push(`blanked: ${cell.textContent}`);
    }
  }
  for (const input of document.querySelectorAll("input:is([type=number], [inputmode=numeric])")) {
    if (input.scrollWidth > input.clientWidth) {
      flaws.push(`cut: ${input.value} in the field ${input.id || input.ariaLabel}`);
    }
  }
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) {
    flaws.push("the page is wider than the window");
  }
  return flaws;
}

/**
 * Returns a description of each figure that a table hides, and of each control that is too small
 * for a finger.
 */
export function flawsOnAPhone() {
  /** A touch target should be 44 pixels across. One pixel is allowed for rounding. */
  const MIN_TARGET_PIXELS = 43;
  const flaws = [];

  for (const figure of document.querySelectorAll("td:not(:empty), td small, th small")) {
    // A wrapped table repeats each heading, with its unit, above the figure.
    if (!figure.checkVisibility() && !figure.closest("details, [hidden], .wrapped thead")) {
      flaws.push(`hidden: ${figure.textContent}`);
    }
  }
  for (const control of document.querySelectorAll("button, select, summary, input")) {
    const target = control.closest("label") ?? control;
    const { width, height } = target.getBoundingClientRect();
    if (control.checkVisibility() && Math.min(width, height) < MIN_TARGET_PIXELS) {
      flaws.push(`small: ${control.id || control.textContent || control.ariaLabel}`);
    }
  }
  return flaws;
}
