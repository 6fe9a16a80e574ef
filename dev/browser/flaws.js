// What can be wrong with a page's layout. These functions run in the page, so each stands alone.

/** Words and figures that break across lines, figures that are cut short or written over, and cells blanked for no reason. */
export function flawsOfText() {
  /** A longer run of characters, such as a path, may have no room on any line. */
  const RUN = /(?<!\S)\S{1,24}(?!\S)/g;
  const TOKEN = /[−+]?\d+([,.:]\d+)*%?|[\p{L}_]{2,}/gu;
  const flaws = [];
  const shown = [];

  /** The part of the page that is not clipped, or under a pinned cell, for what is inside `part`. */
  function windowOf(part) {
    const open = { left: 0, right: document.documentElement.clientWidth, top: -Infinity, bottom: Infinity };
    const pinned = part.closest("tr")?.cells[0];
    if (pinned && !pinned.contains(part) && getComputedStyle(pinned).left === "0px") open.left = pinned.getBoundingClientRect().right;
    for (let box = part; box; box = box.parentElement) {
      const { overflowX, contain, position } = getComputedStyle(box);
      if (overflowX !== "visible" || contain === "content") {
        const { left, top, bottom } = box.getBoundingClientRect();
        open.left = Math.max(open.left, left + box.clientLeft);
        open.right = Math.min(open.right, left + box.clientLeft + box.clientWidth);
        [open.top, open.bottom] = [Math.max(open.top, top), Math.min(open.bottom, bottom)];
      }
      if (position === "fixed") break;
    }
    return open;
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, part] = [texts.currentNode, texts.currentNode.parentElement];
    if (!part.checkVisibility({ visibilityProperty: true }) || getComputedStyle(part).color === "rgba(0, 0, 0, 0)") continue;
    const open = windowOf(part);
    const where = `in "${text.data.slice(0, 40)}" of #${part.closest("[id]")?.id ?? ""}`;
    for (const run of text.data.matchAll(RUN)) {
      for (const { 0: token, index } of run[0].matchAll(TOKEN)) {
        const range = new Range();
        range.setStart(text, run.index + index);
        range.setEnd(text, run.index + index + token.length);
        const [box, ...more] = [...range.getClientRects()].filter(({ width }) => width > 0);
        if (more.some(({ top }) => top > box.top + 2)) flaws.push(`broken: ${token} ${where}`);
        if (!box || box.right <= open.left + 1 || box.left >= open.right - 1) continue;
        const isFigure = /\d/.test(token);
        if (isFigure && (box.left < open.left - 1 || box.right > open.right + 1)) flaws.push(`cut: ${token} ${where}`);
        if (box.top >= open.top && box.bottom <= open.bottom && !part.closest(".playback, #notice, .tooltip, .toolbar, #orders")) shown.push({ box, token, isFigure, where, text });
      }
    }
  }
  shown.sort((a, b) => a.box.top - b.box.top);
  shown.forEach((one, place) => {
    // A line's box is taller than its letters.
    for (let next = place + 1; shown[next]?.box.top < one.box.bottom - 0.35 * one.box.height; next++) {
      const other = shown[next];
      const overlap = Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left);
      if (overlap > 1 && one.text !== other.text && (one.isFigure || other.isFigure)) flaws.push(`covered: ${one.token} by ${other.token} ${one.where}`);
    }
  });
  for (const cell of document.querySelectorAll(".cut")) {
    const [{ left, right }, open] = [cell.getBoundingClientRect(), windowOf(cell)];
    if (left > open.left && right < open.right) flaws.push(`blanked: ${cell.textContent}`);
  }
  for (const input of document.querySelectorAll("input:is([type=number], [inputmode=numeric])")) {
    if (input.scrollWidth > input.clientWidth) flaws.push(`cut: ${input.value} in the field ${input.id || input.ariaLabel}`);
  }
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) flaws.push("the page is wider than the window");
  return flaws;
}

/** The figures that a table leaves out, and controls too small for a finger. */
export function flawsOnAPhone() {
  const flaws = [];
  for (const part of document.querySelectorAll("td:not(:empty), td small, th small")) {
    if (!part.checkVisibility() && !part.closest("details, [hidden]")) flaws.push(`hidden: ${part.textContent}`);
  }
  for (const control of document.querySelectorAll("button, select, summary, input")) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    if (control.checkVisibility() && Math.min(width, height) < 43) flaws.push(`small: ${control.id || control.textContent || control.ariaLabel}`);
  }
  return flaws;
}
