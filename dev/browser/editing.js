// What the tests of the board editor share.

import { download } from "./harness.js";

export const field = (page, row, label) => page.locator("#rows .row").nth(row).locator(`[aria-label="${label}"]`);
export const save = (page) => download(page, () => page.click("#save"));
export const table = (page) => page.$$eval("#rows .row", (rows) => rows.map((row) => [...row.querySelectorAll("input")].map((input) => (input.type === "text" ? input.value : input.checked)).join()));
