// What the tests of all pages share.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, launch, open, scratch } from "./harness.js";

export const HOSTILE = "</script><b>";

/** A small board with a name that would break a careless page. */
export const BOARD = "cove.csv";
writeFileSync(
  scratch(BOARD),
  `name,happiness,dangerous,moves,min_count,max_count
${HOSTILE},90,true,true,6,6
Turtle,41,false,true,1,4
Clam,7,false,false,25,25
`,
);

let browser;
after(async () => (await browser)?.close());

/** A test of one page, which also fails unless the console stays clean and `HOSTILE` stays text. */
export function pageTest(name, file, body, options) {
  test(name, async () => {
    const { page, complaints } = await open(await (browser ??= launch()), file, options);
    try {
      assert.deepEqual(complaints, []);
      await body(page);
      assert.equal(await page.locator("b:empty, b:has(script)").count(), 0);
      assert.deepEqual(complaints, []);
    } finally {
      await page.context().close();
    }
  });
}

/** The page fits a phone, follows the system's dark theme, and can switch to light. */
export function phoneTest(name, file) {
  const brightness = (page) => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  const body = async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.ok((await brightness(page)) < 50);
    await page.tap("#theme");
    assert.ok((await brightness(page)) > 200);
  };
  pageTest(`${name} fits a phone, in dark and light`, file, body, { ...PHONE, colorScheme: "dark" });
}

export function toNumber(text) {
  return Number(text.replaceAll(",", "").replace("−", "-").match(/-?[\d.]+/)[0]);
}

export async function numberIn(page, selector) {
  return toNumber(await page.locator(selector).textContent());
}

export function picture(page, selector) {
  return page.locator(selector).first().evaluate((canvas) => canvas.toDataURL());
}

/** Tries every shared control of a replay. */
export async function checkPlayback(page) {
  const frame = async () => Number(await page.inputValue("#scrub"));
  const last = Number(await page.getAttribute("#scrub", "max"));
  const clicks = [["#step-back", 0], ["#step-forward", 1], ["#to-end", last], ["#step-forward", last], ["#step-back", last - 1], ["#to-start", 0]];
  for (const [button, expected] of clicks) {
    await page.click(button);
    assert.equal(await frame(), expected, button);
  }
  const keys = [["End", last], ["ArrowLeft", last - 1], ["Home", 0], ["ArrowRight", 1], ["Shift+ArrowRight", Math.min(11, last)]];
  for (const [key, expected] of keys) {
    await page.keyboard.press(key);
    assert.equal(await frame(), expected, key);
  }
  await page.keyboard.press("]");
  assert.equal(await page.inputValue("#speed"), "2");
  await page.fill("#scrub", String(last - 2));
  await page.keyboard.press("Space");
  await page.waitForFunction((end) => document.getElementById("scrub").valueAsNumber === end, last);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
}
