// A report is complete without scripts. This script only makes its Copy buttons work, and helps
// report.css to keep the names of a table's columns in view.

/** How long a button confirms that it was clicked, in milliseconds. */
const CONFIRMATION_MS = 1500;

for (const command of document.querySelectorAll(".command")) {
  const [code, button] = command.children;
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // The browser refused access to the clipboard, but the reader can copy the selected text.
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), CONFIRMATION_MS);
  });
}

/** @type {NodeListOf<HTMLElement>} */
const tableBoxes = document.querySelectorAll(".scroll:has(thead)");

/** Gives the class `fits` to each box whose table needs no scrolling sideways. */
function markFittingTables() {
  // All tables are measured before any is changed, so that the browser lays out the page only once.
  const fits = Array.from(tableBoxes, (box) => box.scrollWidth <= box.offsetWidth);
  for (const [index, box] of tableBoxes.entries()) {
    box.classList.toggle("fits", fits[index]);
  }
  followWindow();
}

/** Moves a scrolling box's column names down, by as much as the box has left the window. */
function followWindow() {
  const hiddenHeights = Array.from(tableBoxes, (box) => {
    const { top, bottom } = box.getBoundingClientRect();
    const scrolls = !box.matches(".fits:not(.short)");
    return scrolls && top < 0 && bottom > 0 ? -top : 0;
  });
  for (const [index, box] of tableBoxes.entries()) {
    box.querySelector("thead")?.style.setProperty("--hidden", `${hiddenHeights[index]}px`);
  }
}

markFittingTables();
addEventListener("resize", markFittingTables);
// A table inside a closed `details` element has no size. The `toggle` event does not bubble.
addEventListener("toggle", markFittingTables, { capture: true });
addEventListener("scroll", followWindow, { passive: true });
