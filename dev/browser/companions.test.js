import assert from "node:assert/strict";
import { checkPlayback, isOnScreen, layoutTest, numberIn, pageTest, phoneTest, picture, scrollTo, tabTo, tap, tooltip, visit, waitForAddress } from "./checks.js";
import { isnork } from "./harness.js";

for (const game of ["rendezvous", "submarines"]) {
  isnork(game, "play", "--seed", 1, "--replay", `${game}.html`);
  pageTest(`the ${game} replay plays`, `${game}.html`, async (page) => {
    await checkPlayback(page);
    const last = await picture(page, "canvas");
    await page.click("#to-start");
    assert.notEqual(await picture(page, "canvas"), last);
  });
  layoutTest(`the ${game} replay`, `${game}.html`, { hash: "#t=9" });
  phoneTest(`the ${game} replay`, `${game}.html`, async (page) => {
    assert.ok(await isOnScreen(page, "#play"));
    await scrollTo(page, "canvas");
    await tap(page, "canvas");
    assert.match(await tooltip(page), /^Cell /);
  });
}

pageTest("the submarines' page counts turns as the command does", "submarines.html", async (page) => {
  const { turns, sunk_in_turn: sunk } = JSON.parse(isnork("submarines", "play", "--seed", 1, "--json"));
  const submarine = sunk.findIndex((turn) => turn !== null);
  const fate = () => page.textContent(`#fleet tr >> nth=${submarine}`);
  await visit(page, `#t=${sunk[submarine] - 1}`);
  assert.match(await fate(), /afloat$/);
  await visit(page, `#t=${sunk[submarine]}`);
  assert.ok((await fate()).endsWith(`sunk in turn ${sunk[submarine]}`));
  assert.equal(await page.textContent("#frame-label"), `Turn ${sunk[submarine]}: ${sunk[submarine] + 1} of ${turns} played`);
  await page.click("#to-end");
  assert.ok((await page.textContent("#result")).endsWith(`after ${turns} turns`));
  await page.selectOption("#viewpoint", "4");
  await waitForAddress(page, `#t=${turns - 1}&station=4`);
  await page.reload();
  assert.equal(await page.inputValue("#viewpoint"), "4");
  await page.keyboard.press("Escape");
  await waitForAddress(page, `#t=${turns - 1}`);
  assert.ok(await page.isVisible("#fleet"));
});

pageTest("Friends differ in colour, and can be read and followed by keyboard", "rendezvous.html", async (page) => {
  const colors = await page.evaluate(async () => {
    const [{ seriesColor }, { FEW }] = await Promise.all([import("reports/page.js"), import("rendezvous/board.js")]);
    return Array.from({ length: FEW }, (_, friend) => seriesColor(friend));
  });
  assert.equal(new Set(colors).size, 16);
  await tabTo(page, "#board");
  const [, friend] = (await tooltip(page)).match(/Friend (\d) \(muster\) knows/);
  await page.keyboard.press("Enter");
  await waitForAddress(page, `#friend=${friend}`);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  assert.equal(await tooltip(page), "Friend 1 starts with piece 1");
  assert.equal(await page.inputValue("#scrub"), "0");
});

pageTest("a rendezvous ends in the command's round, with everyone knowing everything", "rendezvous.html", async (page) => {
  await page.click("#to-end");
  assert.equal(await numberIn(page, "#rounds"), JSON.parse(isnork("rendezvous", "play", "--seed", 1, "--json")).rounds);
  assert.match(await page.textContent("#complete"), /^(\d+) of \1$/);
  await page.selectOption("#friend", "3");
  assert.match(await page.textContent("#legend"), /^Friend 3/);
});

isnork("rendezvous", "tournament", "--strategy", "random,pinkeye", "--seeds", 4, "--out", "rounds");

pageTest("a report on rounds ranks the fewest first", "rounds/report.html", async (page) => {
  assert.deepEqual(await page.locator("#ranking .label").allTextContents(), ["pinkeye", "random"]);
  assert.match(await page.textContent("#ranking"), /rounds.*Lower is better/);
  assert.doesNotMatch(await page.textContent("main"), /dive|ceiling|share/);
});

layoutTest("a report on rounds", "rounds/report.html");

isnork("rendezvous", "play", "--width", 40, "--density", "90%", "--replay", "crowd.html");

pageTest("the numbers of over a thousand Friends fit beside their table", "crowd.html", async (page) => {
  await page.setViewportSize({ width: 320, height: 568 });
  const starts = await page.evaluate(async () => {
    const [pen, found] = [document.getElementById("matrix").getContext("2d"), []];
    pen.fillText = (text, x) => found.push(pen.getTransform().e + x - pen.measureText(text).actualBoundingBoxLeft);
    (await import("rendezvous/knowledge.js")).paintMatrix();
    return found;
  });
  assert.ok(starts.length > 0 && Math.min(...starts) >= 0, String(starts));
});
