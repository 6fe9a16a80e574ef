// The boards, kinds of test and helpers that the tests of all pages share.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { flawsOfText, flawsOnAPhone } from "./flaws.js";
import { PHONE, launch, open, scratch, tap } from "./harness.js";

export { tap };

/** Text that would end a script and start an element, if a page failed to escape it. */
export const HOSTILE = "</script><b>";

/** The file of a small board, whose first species is named `HOSTILE`. */
export const BOARD = "cove.csv";
writeFileSync(
  scratch(BOARD),
  `name,happiness,dangerous,moves,min_count,max_count
${HOSTILE},90,true,true,6,6
Turtle,41,false,true,1,4
Clam,7,false,false,25,25
`,
);

/**
 * The file of a board that strains a layout. It has the longest name that must fit on one line, and
 * the largest happiness that a species can have.
 */
export const GIANTS = "giants.csv";
writeFileSync(
  scratch(GIANTS),
  `name,happiness,dangerous,moves,min_count,max_count
Humuhumunukunukuapuaa,1000000000,true,true,6,6
Chambered nautilus,999999,false,true,1,4
`,
);

/** A promise of the browser that a file's tests share. The first test starts the browser. */
let sharedBrowser;
after(async () => {
  const browser = await sharedBrowser;
  await browser?.close();
});

/**
 * Defines a test that opens `file` and calls `body` with the page. The test also fails if the page
 * logs anything, requests another file, or interprets `HOSTILE` as markup. `options` are passed to
 * `open`.
 */
export function pageTest(name, file, body, options) {
  test(name, async () => {
    sharedBrowser ??= launch();
    const { page, complaints } = await open(await sharedBrowser, file, options);
    try {
      assert.deepEqual(complaints, []);
      await body(page);
      // If `HOSTILE` were not escaped, its `<b>` would become one of these elements.
      assert.equal(await page.locator("b:empty, b:has(script)").count(), 0);
      assert.deepEqual(complaints, []);
    } finally {
      await page.context().close();
    }
  });
}

/** Waits a few frames, so that the page can respond to a resize or a scroll. */
export function settle(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) {
      await new Promise(requestAnimationFrame);
    }
  });
}

/**
 * The widths and heights at which layouts are tested: two phones, a phone on its side, two tablets
 * and two laptops. They lie on both sides of the replay's widest breakpoint, at 1100 pixels.
 */
const WINDOWS = [
  [320, 568],
  [375, 740],
  [844, 390],
  [768, 1024],
  [1024, 768],
  [1100, 620],
  [1280, 720],
];

/** Scrolls every scrollable box sideways, by a fraction of the way from its start to its end. */
async function scrollSideways(page, fraction) {
  await page.evaluate((fraction) => {
    for (const box of document.querySelectorAll(".scroll")) {
      box.scrollLeft = fraction * (box.scrollWidth - box.clientWidth);
    }
  }, fraction);
  await settle(page);
}

/**
 * Defines a test of a page's layout in each of `WINDOWS`. The text must have no flaws, wherever the
 * tables are scrolled. If the page has a Play button, the button must be on screen.
 */
export function layoutTest(name, file, options) {
  const body = async (page) => {
    await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) {
        details.open = true;
      }
    });
    const hasPlayButton = (await page.locator("#play").count()) > 0;

    for (const [width, height] of WINDOWS) {
      await page.setViewportSize({ width, height });
      for (const fraction of [0, 0.37, 1]) {
        await scrollSideways(page, fraction);
        const flaws = await page.evaluate(flawsOfText);
        assert.deepEqual(flaws, [], `${width} × ${height}, scrolled by ${fraction}`);
      }
      if (hasPlayButton) {
        assert.ok(await isOnScreen(page, "#play"), `Play at ${width} × ${height}`);
      }
    }
  };
  pageTest(`${name} is whole in every window`, file, body, options);
}

/** Returns the red channel of the page's background, from 0 to 255, to tell dark from light. */
function backgroundBrightness(page) {
  return page.evaluate(() => {
    const [red] = getComputedStyle(document.body).backgroundColor.match(/\d+/);
    return Number(red);
  });
}

/**
 * Defines a test of a page on a phone. The page must fit the screen, have controls large enough for
 * a finger, follow the system's dark theme, and remember a switch to the light theme. The test ends
 * by calling `moreChecks` with the page.
 */
export function phoneTest(name, file, moreChecks = async () => {}) {
  const body = async (page) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.equal(await page.evaluate(() => innerWidth), PHONE.viewport.width);
    await settle(page);
    assert.deepEqual(await page.evaluate(flawsOnAPhone), []);
    assert.deepEqual(await page.evaluate(flawsOfText), []);

    assert.ok((await backgroundBrightness(page)) < 50);
    await tap(page, "#theme");
    assert.ok((await backgroundBrightness(page)) > 200);
    await page.reload();
    assert.ok((await backgroundBrightness(page)) > 200);

    await moreChecks(page);
  };
  pageTest(`${name} fits a phone, in dark and light`, file, body, {
    ...PHONE,
    colorScheme: "dark",
  });
}

/** Returns whether the whole of an element can be seen without scrolling. */
export async function isOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const viewport = page.viewportSize();
  return x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height;
}

/**
 * Scrolls an element to the middle of the window, and waits for the scroll event. That event comes
 * a frame late, and would hide a tooltip that the test had opened meanwhile.
 */
export async function scrollTo(page, selector) {
  await page
    .locator(selector)
    .first()
    .evaluate((target) => target.scrollIntoView({ block: "center" }));
  await settle(page);
}

/** Returns the text of the tooltip, or "" while the tooltip is hidden. */
export function tooltip(page) {
  return page.locator(".tooltip").evaluate((tip) => (tip.hidden ? "" : tip.innerText));
}

/** Focuses an element with the Tab key, so that the page treats the focus as a keyboard user's. */
export async function tabTo(page, selector) {
  await page.locator(selector).first().focus();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Tab");
}

/** Sets the fragment of the page's URL, and waits until the page has been told of the change. */
export function visit(page, hash) {
  return page.evaluate(
    (newHash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = newHash;
      }),
    hash,
  );
}

/** Opens a URL, which may be relative, in a new tab that shares the storage of `page`. */
export async function newTab(page, address = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(new URL(address, page.url()).href);
  return tab;
}

/** Waits until the fragment of the page's URL equals `hash`. */
export function waitForAddress(page, hash) {
  return page.waitForFunction((expected) => location.hash === expected, hash);
}

/** Returns the first number in a text, which may be written like "−1,234.5". */
export function toNumber(text) {
  const plainText = text.replaceAll(",", "").replace("−", "-");
  return Number(plainText.match(/-?[\d.]+/)[0]);
}

/** Returns the first number in an element's text. */
export async function numberIn(page, selector) {
  return toNumber(await page.locator(selector).textContent());
}

/** Returns a canvas's picture as a data URL, so that two pictures can be compared. */
export function picture(page, selector) {
  return page
    .locator(selector)
    .first()
    .evaluate((canvas) => canvas.toDataURL());
}

/** Tests each of the playback controls that the replays of all games share. */
export async function checkPlayback(page) {
  const frame = async () => Number(await page.inputValue("#scrub"));
  const last = Number(await page.getAttribute("#scrub", "max"));

  const clicks = [
    ["#step-back", 0],
    ["#step-forward", 1],
    ["#to-end", last],
    ["#step-forward", last],
    ["#step-back", last - 1],
    ["#to-start", 0],
  ];
  for (const [button, expected] of clicks) {
    await page.click(button);
    assert.equal(await frame(), expected, button);
  }

  const keys = [
    ["End", last],
    ["ArrowLeft", last - 1],
    ["Home", 0],
    ["ArrowRight", 1],
    ["Shift+ArrowRight", Math.min(11, last)],
  ];
  for (const [key, expected] of keys) {
    await page.keyboard.press(key);
    assert.equal(await frame(), expected, key);
  }

  // The speed is kept in the URL, so it survives a reload.
  await page.keyboard.press("]");
  await page.waitForFunction(() => location.hash.endsWith("&speed=2"));
  await page.reload();
  assert.equal(await page.inputValue("#speed"), "2");

  // Space plays to the end. It does not open the speed menu, although that menu has the focus.
  await page.fill("#scrub", String(last - 2));
  await page.focus("#speed");
  await page.keyboard.press("Space");
  await page.waitForFunction((end) => document.getElementById("scrub").valueAsNumber === end, last);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  assert.equal(await page.locator("select:open").count(), 0);
}
