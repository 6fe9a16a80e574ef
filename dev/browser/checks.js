// What the tests of all pages share.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { flawsOfText, flawsOnAPhone } from "./flaws.js";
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

/** The longest name that must stay whole, and the largest figures that a board can have. */
export const GIANTS = "giants.csv";
writeFileSync(
  scratch(GIANTS),
  `name,happiness,dangerous,moves,min_count,max_count
Humuhumunukunukuapuaa,1000000000,true,true,6,6
Chambered nautilus,999999,false,true,1,4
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

/** Lets the page answer a resize or a scroll. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}

/** Phones, one on its side, tablets and laptops, and both sides of the replay's widest breakpoint. */
const WINDOWS = [[320, 568], [375, 740], [844, 390], [768, 1024], [1024, 768], [1100, 620], [1280, 720]];

/** In every window no word is broken, no figure is cut wherever its table is scrolled, and Play can be seen. */
export function layoutTest(name, file, options) {
  pageTest(`${name} is whole in every window`, file, async (page) => {
    await page.$$eval("details", (folds) => folds.forEach((fold) => (fold.open = true)));
    for (const [width, height] of WINDOWS) {
      await page.setViewportSize({ width, height });
      for (const part of [0, 0.37, 1]) {
        await page.$$eval(".scroll", (boxes, along) => boxes.forEach((box) => (box.scrollLeft = along * (box.scrollWidth - box.clientWidth))), part);
        await settle(page);
        assert.deepEqual(await page.evaluate(flawsOfText), [], `${width} × ${height}, scrolled by ${part}`);
      }
      if (await page.locator("#play").count()) assert.ok(await isOnScreen(page, "#play"), `Play at ${width} × ${height}`);
    }
  }, options);
}

/** The page fits a phone and a finger, follows the system's dark theme, and remembers a switch to light. */
export function phoneTest(name, file, more = async () => {}) {
  const brightness = (page) => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  const body = async (page) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.equal(await page.evaluate(() => innerWidth), PHONE.viewport.width);
    await settle(page);
    assert.deepEqual([...(await page.evaluate(flawsOnAPhone)), ...(await page.evaluate(flawsOfText))], []);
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
  await page.locator(selector).first().evaluate((target) => target.scrollIntoView({ block: "center" }));
  await settle(page);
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

/** Opens an address, which may be relative, in another tab of the same browser. */
export async function newTab(page, address = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(new URL(address, page.url()).href);
  return tab;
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
  await page.waitForFunction(() => location.hash.endsWith("&speed=2"));
  await page.reload();
  assert.equal(await page.inputValue("#speed"), "2");
  await page.fill("#scrub", String(last - 2));
  await page.focus("#speed");
  await page.keyboard.press("Space");
  await page.waitForFunction((end) => document.getElementById("scrub").valueAsNumber === end, last);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  assert.equal(await page.locator("select:open").count(), 0);
}
