// Tests that harness.js can start a browser in a CI container.

import assert from "node:assert/strict";
import { chownSync, mkdirSync } from "node:fs";
import { test } from "node:test";
import { launch, scratch } from "./harness.js";

/** The id of the user and the group "nobody". */
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;
const skip = isRoot ? false : "only root can give a folder to another user";

test("the browser starts as root in another user's HOME", { skip }, async () => {
  process.env.HOME = scratch("theirs");
  mkdirSync(process.env.HOME);
  chownSync(process.env.HOME, NOBODY, NOBODY);
  const browser = await launch();
  try {
    const page = await browser.newPage();
    assert.equal(await page.evaluate(() => location.href), "about:blank");
  } finally {
    await browser.close();
  }
});
