// Helpers that the tests of the board editor share.

import { download } from "./harness.js";

/** Locates the control with this label in a row of the table. Rows are counted from 0. */
export function field(page, row, label) {
  return page.locator("#rows .row").nth(row).locator(`[aria-label="${label}"]`);
}

/** Presses Save, and returns the name of the downloaded file, which is in the scratch folder. */
export function save(page) {
  return download(page, () => page.click("#save"));
}

/**
 * Returns each row of the table as one string of its values, such as "Clam,7,25,25,false,false".
 */
export function table(page) {
  return page.$$eval("#rows .row", (rows) => {
    const valueOf = (input) => (input.type === "text" ? input.value : input.checked);
    return rows.map((row) => Array.from(row.querySelectorAll("input"), valueOf).join());
  });
}
