import assert from "node:assert/strict";
import { pageTest, phoneTest, scrollTo, tabTo, tap, toNumber, tooltip } from "./checks.js";
import { isnork } from "./harness.js";

const TEAMS = ["1", "2", "3", "40"];
isnork("tournament", "--board", "kraken", "-d", 15, "-n", TEAMS.join(), "--strategy", "sweep,random", "--seeds", 3, "--out", "teams");
const REPORT = "teams/report.html";

pageTest("a trend labels every point, and gives the figure of one that is off the scale", REPORT, async (page) => {
  const labels = await page.locator("#trends .chart > text[y='100%']:not(.off-scale)").allTextContents();
  assert.deepEqual(labels, [...TEAMS, "n (not to scale)"]);
  const shares = await page.locator("#trends tr:has-text('random') td").allTextContents();
  const sunk = shares.filter((share) => toNumber(share) < -50);
  assert.ok(sunk.length > 0);
  assert.deepEqual(await page.locator("#trends text.off-scale").allTextContents(), sunk.map((share) => `↓${share}`));
});

pageTest("the arrows go through a plot's points and a heat map's cells", REPORT, async (page) => {
  for (const host of ["#trends .chart", "#heat-maps table"]) {
    const tips = await page.locator(host).first().locator("[data-tip]").evaluateAll((owners) => owners.map((owner) => owner.dataset.tip));
    assert.ok(tips.length >= TEAMS.length);
    await tabTo(page, host);
    for (const tip of tips) {
      assert.equal(await tooltip(page), tip);
      await page.keyboard.press("ArrowRight");
    }
  }
});

phoneTest("a report with charts", REPORT, async (page) => {
  const point = "#trends [data-tip^='sweep, n = 2']";
  await scrollTo(page, "#trends .chart");
  const [mark, chart] = await Promise.all([`${point} path`, "#trends .chart"].map((part) => page.locator(part).evaluate((one) => one.getBoundingClientRect().toJSON())));
  await tap(page, "#trends .chart", { position: { x: mark.right - chart.x + 10, y: mark.bottom - chart.y + 5 } });
  assert.match(await tooltip(page), /^sweep, n = 2\n/);

  await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  const [red, green, blue] = await page.locator("#heat-maps .behind").first().evaluate((cell) => getComputedStyle(cell).backgroundColor.match(/\d+/g).map(Number));
  assert.ok(red > 1.5 * green && green > 2 * blue, "below 0 is orange");
});
