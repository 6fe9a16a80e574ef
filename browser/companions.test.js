import assert from "node:assert/strict";
import { checkPlayback, numberIn, pageTest, phoneTest, picture } from "./checks.js";
import { isnork } from "./harness.js";

for (const game of ["rendezvous", "submarines"]) {
  isnork(game, "play", "--seed", 1, "--replay", `${game}.html`);
  pageTest(`the ${game} replay plays`, `${game}.html`, async (page) => {
    await checkPlayback(page);
    const last = await picture(page, "canvas");
    await page.click("#to-start");
    assert.notEqual(await picture(page, "canvas"), last);
  });
  phoneTest(`the ${game} replay`, `${game}.html`);
}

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
