import assert from "node:assert/strict";
import { chownSync, mkdirSync } from "node:fs";
import { test } from "node:test";
import { launch, scratch } from "./harness.js";

const NOBODY = 65534;

test("the browser starts as root in another user's HOME", { skip: process.getuid?.() !== 0 && "only root can give a folder away" }, async () => {
  process.env.HOME = scratch("theirs");
  mkdirSync(process.env.HOME);
  chownSync(process.env.HOME, NOBODY, NOBODY);
  const browser = await launch();
  try {
    assert.equal(await (await browser.newPage()).evaluate(() => location.href), "about:blank");
  } finally {
    await browser.close();
  }
});
