// Hides table cells that are only partly visible in a horizontally scrolling `.scroll` box.
//
// A number that is cut off reads as a different number, such as 12 in place of 125. So a cell that
// crosses an edge of the box gets the class `cut`, and page.css shows an ellipsis in its place
// until it is scrolled into full view.

/** How many pixels of a cell's content may be hidden before the cell counts as cut off. */
const TOLERANCE = 0.5;

/**
 * Returns the rectangle round a cell's content, without the cell's padding.
 * @param {Element} cell
 * @returns {DOMRect}
 */
function contentRect(cell) {
  const range = new Range();
  range.selectNodeContents(cell);
  return range.getBoundingClientRect();
}

/**
 * Returns whether a cell's content crosses an edge of the visible area. Content that is wider than
 * the area does not count, because no scrolling could ever bring it into full view.
 * @param {Element} cell
 * @param {number} visibleLeft the x coordinate of the visible area's left edge
 * @param {number} visibleRight the x coordinate of the visible area's right edge
 * @returns {boolean}
 */
function isCutOff(cell, visibleLeft, visibleRight) {
  const { left, right, width } = contentRect(cell);
  if (width > visibleRight - visibleLeft) return false;
  return [visibleLeft, visibleRight].some((edge) => left < edge - TOLERANCE && right > edge + TOLERANCE);
}

/**
 * Gives the class `cut` to exactly those cells of `box` that are cut off.
 * @param {Element} box a scrolling element that holds a table or a row of items
 */
function markCutCells(box) {
  for (const cell of box.querySelectorAll(".cut")) cell.classList.remove("cut");
  box.classList.remove("unpinned");
  if (box.scrollWidth <= box.clientWidth) return;

  const table = box.querySelector("table");
  const cells = [...(table?.querySelectorAll("th, td") ?? box.children)];
  const boxLeft = box.getBoundingClientRect().left + box.clientLeft;
  const boxRight = boxLeft + box.clientWidth;

  // The first column may be pinned with `position: sticky`. The other columns then scroll under it.
  const rowHeading = table?.querySelector("tbody th");
  const isPinned = rowHeading && getComputedStyle(rowHeading).left === "0px";
  const pinnedRight = isPinned ? rowHeading.getBoundingClientRect().right : boxLeft;

  // The column is unpinned if it leaves too little room to show some cell in full.
  const mustUnpin = cells.some((cell) => cell.matches("td") && contentRect(cell).width > boxRight - pinnedRight);
  box.classList.toggle("unpinned", mustUnpin);

  // All cells are measured before any is changed, so that the browser lays out the table only once.
  const cutCells = cells.filter((cell) => {
    const isFirstColumn = !cell.previousElementSibling;
    const visibleLeft = mustUnpin || isFirstColumn ? boxLeft : pinnedRight;
    return isCutOff(cell, visibleLeft, boxRight);
  });
  for (const cell of cutCells) cell.classList.add("cut");
}

for (const box of document.querySelectorAll(".scroll")) {
  let isScheduled = false;
  const markInNextFrame = () => {
    if (isScheduled) return;
    isScheduled = true;
    requestAnimationFrame(() => {
      isScheduled = false;
      markCutCells(box);
    });
  };
  box.addEventListener("scroll", () => markCutCells(box), { passive: true });
  new ResizeObserver(markInNextFrame).observe(box);
  new MutationObserver(markInNextFrame).observe(box, { childList: true, subtree: true });
}
