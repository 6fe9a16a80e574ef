// Tests the replays and reports of the companion games, Rendezvous and Submarines.

import assert from "node:assert/strict";
import {
  checkPlayback,
  isOnScreen,
  layoutTest,
  numberIn,
  pageTest,
  phoneTest,
  picture,
  scrollTo,
  tabTo,
  tap,
  tooltip,
  visit,
  waitForAddress,
} from "./checks.js";
import { isnork } from "./harness.js";

for (const game of ["rendezvous", "submarines"]) {
  isnork(game, "play", "--seed", 1, "--replay", `${game}.html`);
  pageTest(`the ${game} replay plays`, `${game}.html`, async (page) => {
    await checkPlayback(page);
    const lastPicture = await picture(page, "canvas");
    await page.click("#to-start");
    assert.notEqual(await picture(page, "canvas"), lastPicture);
  });
  layoutTest(`the ${game} replay`, `${game}.html`, { hash: "#t=9" });
  phoneTest(`the ${game} replay`, `${game}.html`, async (page) => {
    assert.ok(await isOnScreen(page, "#play"));
    await scrollTo(page, "canvas");
    await tap(page, "canvas");
    assert.match(await tooltip(page), /^Cell /);
  });
}

pageTest(
  "the submarines' page counts turns as the command does",
  "submarines.html",
  async (page) => {
    const outcome = JSON.parse(isnork("submarines", "play", "--seed", 1, "--json"));
    const { turns } = outcome;
    const submarine = outcome.sunk_in_turn.findIndex((turn) => turn !== null);
    const sunkTurn = outcome.sunk_in_turn[submarine];
    const fate = () => page.textContent(`#fleet tr >> nth=${submarine}`);

    await visit(page, `#t=${sunkTurn - 1}`);
    assert.match(await fate(), /afloat$/);
    await visit(page, `#t=${sunkTurn}`);
    assert.ok((await fate()).endsWith(`sunk in turn ${sunkTurn}`));
    assert.equal(
      await page.textContent("#frame-label"),
      `Turn ${sunkTurn}: ${sunkTurn + 1} of ${turns} played`,
    );
    await page.click("#to-end");
    assert.ok((await page.textContent("#result")).endsWith(`after ${turns} turns`));

    // The chosen station is kept in the URL until Escape clears it.
    await page.selectOption("#viewpoint", "4");
    await waitForAddress(page, `#t=${turns - 1}&station=4`);
    await page.reload();
    assert.equal(await page.inputValue("#viewpoint"), "4");
    await page.keyboard.press("Escape");
    await waitForAddress(page, `#t=${turns - 1}`);
    assert.ok(await page.isVisible("#fleet"));
  },
);

pageTest(
  "Friends differ in colour, and can be read and followed by keyboard",
  "rendezvous.html",
  async (page) => {
    const colors = await page.evaluate(async () => {
      const { seriesColor } = await import("reports/page.js");
      const { FEW } = await import("rendezvous/board.js");
      return Array.from({ length: FEW }, (_, friend) => seriesColor(friend));
    });
    assert.equal(new Set(colors).size, 16);

    await tabTo(page, "#board");
    const [, friend] = (await tooltip(page)).match(/Friend (\d) \(muster\) knows/);
    await page.keyboard.press("Enter");
    await waitForAddress(page, `#friend=${friend}`);

    // In the table of knowledge, the arrows move the cursor and leave the round unchanged.
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowRight");
    assert.equal(await tooltip(page), "Friend 1 starts with piece 1");
    assert.equal(await page.inputValue("#scrub"), "0");
  },
);

pageTest(
  "a rendezvous ends in the command's round, with everyone knowing everything",
  "rendezvous.html",
  async (page) => {
    await page.click("#to-end");
    const { rounds } = JSON.parse(isnork("rendezvous", "play", "--seed", 1, "--json"));
    assert.equal(await numberIn(page, "#rounds"), rounds);
    assert.match(await page.textContent("#complete"), /^(\d+) of \1$/);
    await page.selectOption("#friend", "3");
    assert.match(await page.textContent("#legend"), /^Friend 3/);
  },
);

isnork("rendezvous", "tournament", "--strategy", "random,pinkeye", "--seeds", 4, "--out", "rounds");

pageTest("a report on rounds ranks the fewest first", "rounds/report.html", async (page) => {
  assert.deepEqual(await page.locator("#ranking .label").allTextContents(), ["pinkeye", "random"]);
  assert.match(await page.textContent("#ranking"), /rounds.*Lower is better/);
  assert.doesNotMatch(await page.textContent("main"), /dive|ceiling|share/);
});

layoutTest("a report on rounds", "rounds/report.html");

isnork("rendezvous", "play", "--width", 40, "--density", "90%", "--replay", "crowd.html");

pageTest(
  "the numbers of over a thousand Friends fit beside their table",
  "crowd.html",
  async (page) => {
    await page.setViewportSize({ width: 320, height: 568 });
    // Repaint the table with a `fillText` that records the left edge of each label.
    const leftEdges = await page.evaluate(async () => {
      const context = document.getElementById("matrix").getContext("2d");
      const edges = [];
      context.fillText = (text, x) => {
        const originX = context.getTransform().e;
        edges.push(originX + x - context.measureText(text).actualBoundingBoxLeft);
      };
      const { paintMatrix } = await import("rendezvous/knowledge.js");
      paintMatrix();
      return edges;
    });
    assert.ok(leftEdges.length > 0 && Math.min(...leftEdges) >= 0, String(leftEdges));
  },
);
