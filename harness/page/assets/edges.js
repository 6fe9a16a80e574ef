// Half a figure reads as another figure. So a cell that lies across the edge of a `.scroll` box
// shows an ellipsis until it is scrolled into full view.

/**
 * @param {Element} cell
 * @returns {DOMRect} of what is written in it
 */
function contentOf(cell) {
  const range = new Range();
  range.selectNodeContents(cell);
  return range.getBoundingClientRect();
}

/** @param {Element} box holds a table, or a row of items */
function markCutCells(box) {
  for (const cell of box.querySelectorAll(".cut")) cell.classList.remove("cut");
  box.classList.remove("unpinned");
  if (box.scrollWidth <= box.clientWidth) return;
  const table = box.querySelector("table");
  const cells = [...(table?.querySelectorAll("th, td") ?? box.children)];
  const start = box.getBoundingClientRect().left + box.clientLeft;
  const end = start + box.clientWidth;
  const first = table?.querySelector("tbody th");
  const pinnedEnd = first && getComputedStyle(first).left === "0px" ? first.getBoundingClientRect().right : start;
  // A pinned column gives way if it leaves some figure no room.
  const isCramped = cells.some((cell) => cell.matches("td") && contentOf(cell).width > end - pinnedEnd);
  box.classList.toggle("unpinned", isCramped);
  const cut = cells.filter((cell) => {
    const { left, right, width } = contentOf(cell);
    const from = isCramped || !cell.previousElementSibling ? start : pinnedEnd;
    return width <= end - from && [from, end].some((edge) => left < edge - 0.5 && right > edge + 0.5);
  });
  for (const cell of cut) cell.classList.add("cut");
}

for (const box of document.querySelectorAll(".scroll")) {
  let request = 0;
  const markSoon = () => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      markCutCells(box);
    });
  };
  box.addEventListener("scroll", () => markCutCells(box), { passive: true });
  new ResizeObserver(markSoon).observe(box);
  new MutationObserver(markSoon).observe(box, { childList: true, subtree: true });
}
