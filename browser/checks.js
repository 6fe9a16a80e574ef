// What the tests of all pages share.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { PHONE, launch, open, scratch, tap } from "./harness.js";

export { tap };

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

/** Runs in a page: the words that a table breaks across lines, the figures that it hides, and controls too small for a finger. */
function flawsOnAPhone() {
  const flaws = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    for (const { 0: word, index } of text.parentElement.closest("th") ? text.data.matchAll(/\w{2,}/g) : []) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top)).size > 1) flaws.push(`broken: ${word}`);
    }
  }
  for (const part of document.querySelectorAll("td:not(:empty), td small, th small")) {
    if (!part.checkVisibility() && !part.closest("details, [hidden]")) flaws.push(`hidden: ${part.textContent}`);
  }
  for (const control of document.querySelectorAll("button, select, summary, input")) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    if (control.checkVisibility() && Math.min(width, height) < 43) flaws.push(`small: ${control.id || control.textContent || control.ariaLabel}`);
  }
  return flaws;
}

/** The page fits a phone and a finger, follows the system's dark theme, and remembers a switch to light. */
export function phoneTest(name, file, more = async () => {}) {
  const brightness = (page) => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  const body = async (page) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.equal(await page.evaluate(() => innerWidth), PHONE.viewport.width);
    assert.deepEqual(await page.evaluate(flawsOnAPhone), []);
    assert.ok((await brightness(page)) < 50);
    await tap(page, "#theme");
    assert.ok((await brightness(page)) > 200);
    await page.reload();
    assert.ok((await brightness(page)) > 200);
    await more(page);
  };
  pageTest(`${name} fits a phone, in dark and light`, file, body, { ...PHONE, colorScheme: "dark" });
}

/** All of it can be seen without scrolling. */
export async function isOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return x >= 0 && y >= 0 && x + width <= page.viewportSize().width && y + height <= page.viewportSize().height;
}

/** Scrolling hides the tooltip, and its event comes a frame late. */
export async function scrollTo(page, selector) {
  await page.locator(selector).first().evaluate(async (target) => {
    target.scrollIntoView({ block: "center" });
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
}

/** The text of the tooltip, or nothing while it is hidden. */
export function tooltip(page) {
  return page.locator(".tooltip").evaluate((tip) => (tip.hidden ? "" : tip.innerText));
}

/** Comes to a stop of the Tab key, as the keyboard does. */
export async function tabTo(page, selector) {
  await page.locator(selector).first().focus();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Tab");
}

/** Changes the end of the address, as a reader might. */
export function visit(page, hash) {
  return page.evaluate((to) => new Promise((done) => {
    addEventListener("hashchange", () => done(), { once: true });
    location.hash = to;
  }), hash);
}

export function waitForAddress(page, hash) {
  return page.waitForFunction((expected) => location.hash === expected, hash);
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
  await page.focus("#speed");
  await page.keyboard.press("Space");
  await page.waitForFunction((end) => document.getElementById("scrub").valueAsNumber === end, last);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  assert.equal(await page.locator("select:open").count(), 0);
}
