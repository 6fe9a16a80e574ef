// Tests how a replay shows what a snorkeler was thinking: her log, her marks, the meanings of her
// letters, and the creatures that she could not see.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import {
  HOSTILE,
  isOnScreen,
  layoutTest,
  pageTest,
  phoneTest,
  picture,
  settle,
  tabTo,
  tap,
  tooltip,
  waitForAddress,
} from "./checks.js";
import { isnork, scratch } from "./harness.js";

// One process plays this team, which waits on the boat. Snorkeler 0 is silent, snorkeler 1 says a
// little of everything, and snorkeler 2 prints far too much.
writeFileSync(
  scratch("thinker.mjs"),
  `import { createInterface } from "node:readline";
const send = (message) => console.log(JSON.stringify(message));
for await (const line of createInterface({ input: process.stdin })) {
  const { type, index, minute } = JSON.parse(line);
  if (type !== "turn") {
    send(type === "hello" ? { type, protocol: 1, features: ["team"] } : { type: "ready" });
    continue;
  }
  const action = { type: "action", minute };
  if (index === 1) {
    if (minute % 10 === 0) console.error(\`minute \${minute} ${HOSTILE}\`);
    if (minute % 2 === 0) action.note = minute < 25 ? "early" : "late";
    if (minute === 20) {
      action.letter = "S";
      action.meaning = "shark ${HOSTILE}";
      action.marks = [{ cell: [12, 12], text: "lair ${HOSTILE}" }];
    }
    if (minute === 40) action.marks = [];
  } else if (index === 2) {
    console.error(String(minute).padEnd(400, "x"));
  }
  send(action);
}
`,
);
const setting = ["--board", "reef", "-d", 12, "-r", 3, "-n", 3, "--no-time-limits"];
isnork("dive", ...setting, "--strategy", "exec:node thinker.mjs", "--replay", "mind.html");

/** Returns the rows of the log, each as its time followed by its lines. */
function logRows(page) {
  return page.$$eval("#log li", (rows) =>
    rows.map((row) => [...row.querySelectorAll("button, p")].map((part) => part.textContent)),
  );
}

pageTest("the log lists the chosen snorkeler's thoughts by minute", "mind.html", async (page) => {
  assert.ok(await page.isHidden("#log-panel"));
  const boxes = () => Promise.all(["#map", "#timeline"].map((id) => page.locator(id).boundingBox()));
  const before = await boxes();
  await page.keyboard.press("n");
  assert.ok(await page.isVisible("#empty-log"));
  await page.keyboard.press("n");
  assert.deepEqual(await boxes(), before);
  assert.ok(await isOnScreen(page, "#log-panel"));
  const heightOf = async (selector) => (await page.locator(selector).boundingBox()).height;
  assert.ok((await heightOf("#log-panel")) > (await heightOf(".species")));

  assert.deepEqual((await logRows(page)).slice(0, 5), [
    ["0:00", `minute 0 ${HOSTILE}`, "early"],
    ["0:10", `minute 10 ${HOSTILE}`],
    ["0:20", `minute 20 ${HOSTILE}`, `Presses S: shark ${HOSTILE}`],
    ["0:26", "late"],
    ["0:30", `minute 30 ${HOSTILE}`],
  ]);

  await page.click("#log >> text=minute 20");
  assert.equal(await page.textContent("#clock"), "0:20");
  assert.equal(await page.textContent("#letters .meaning"), `shark ${HOSTILE}`);

  await tabTo(page, "#log [aria-current] button");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.textContent("#clock"), "0:26");

  // The log follows the replay.
  await page.fill("#scrub", "305");
  assert.equal(await page.textContent("#log [aria-current] button"), "5:00");
  assert.ok(await isOnScreen(page, "#log [aria-current]"));
});

pageTest(
  "a talkative snorkeler's log says what is left out, and keeps its end",
  "mind.html",
  async (page) => {
    const rows = await logRows(page);
    assert.match(rows.at(-1).join(" "), /^8:00 480x+$/);
    const [, count] = (await page.textContent("#log .gap")).match(/printed lines \((\d+)\)/);
    assert.equal(await page.locator("#log .printed").count(), 481 - Number(count));
  },
  { hash: "#snorkeler=2" },
);

pageTest(
  "a mark stays on the map until she sends others",
  "mind.html",
  async (page) => {
    // The mark is in the north-east corner.
    const { x, y, width, height } = await page.locator("#map").boundingBox();
    const offset = (Math.min(width, height) / 2 - 8) * (12 / 12.5);
    await page.mouse.move(x + width / 2 + offset, y + height / 2 - offset);
    const isMarked = async () => (await tooltip(page)).includes(`snorkeler 1 lair ${HOSTILE}`);

    assert.ok(!(await isMarked()));
    await page.keyboard.press("ArrowRight");
    // The log scrolls meanwhile, which must not hide the tooltip.
    await page.keyboard.press("End");
    await page.keyboard.press("Home");
    for (let step = 0; step < 3; step++) {
      await page.keyboard.press("Shift+ArrowRight");
    }
    await settle(page);
    assert.ok(await isMarked());
    await page.keyboard.press("Shift+ArrowRight");
    assert.ok(!(await isMarked()));

    await page.keyboard.press("ArrowLeft");
    const marked = await picture(page, "#map");
    await page.uncheck("#layers >> text=Marks");
    assert.notEqual(await picture(page, "#map"), marked);
  },
  { hash: "#t=19&snorkeler=1" },
);

pageTest("a switch shows the creatures that she cannot see", "mind.html", async (page) => {
  assert.ok(await page.isDisabled("#unseen"));
  await page.keyboard.press("n");
  const hers = await picture(page, "#map");
  const inSight = await page.textContent("#snorkeler-details");

  await page.check("#unseen");
  await waitForAddress(page, "#snorkeler=0&unseen=yes");
  assert.notEqual(await picture(page, "#map"), hers);
  assert.equal(await page.textContent("#snorkeler-details"), inSight);
  await tabTo(page, "#map");
  assert.match(await tooltip(page), /out of her sight/);

  await page.keyboard.press("u");
  assert.equal(await picture(page, "#map"), hers);
});

layoutTest("a replay with a log", "mind.html", { hash: "#t=20&snorkeler=1" });

phoneTest("a replay with marks", "mind.html", async (page) => {
  await tap(page, "#roster button >> nth=1");
  await tap(page, "#log >> text=minute 10");
  assert.equal(await page.textContent("#clock"), "0:10");
});
