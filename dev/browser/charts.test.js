// Tests of the charts in a tournament's report: their labels, and their tooltips by keyboard and by touch.

import assert from "node:assert/strict";
import { pageTest, phoneTest, scrollTo, tabTo, tap, toNumber, tooltip } from "./checks.js";
import { isnork } from "./harness.js";

/** The first three sizes are so close, beside the fourth, that the chart must space them evenly. */
const TEAM_SIZES = ["1", "2", "3", "40"];
const REPORT = "teams/report.html";

/** A share below this percentage is drawn off the scale. */
const LOWEST_SHARE = -50;

isnork(
  "tournament", "--board", "kraken", "-d", 15, "-n", TEAM_SIZES.join(),
  "--strategy", "sweep,random", "--seeds", 3, "--out", "teams",
);

pageTest("a trend labels every point, and gives the figure of one that is off the scale", REPORT, async (page) => {
  const labels = await page.locator("#trends .chart > text[y='100%']:not(.off-scale)").allTextContents();
  assert.deepEqual(labels, [...TEAM_SIZES, "n (not to scale)"]);

  const shares = await page.locator("#trends tr:has-text('random') td").allTextContents();
  const offScaleShares = shares.filter((share) => toNumber(share) < LOWEST_SHARE);
  assert.ok(offScaleShares.length > 0);
  const offScaleLabels = await page.locator("#trends text.off-scale").allTextContents();
  assert.deepEqual(offScaleLabels, offScaleShares.map((share) => `↓${share}`));
});

pageTest("the arrow keys step through a plot's points and a heat map's cells", REPORT, async (page) => {
  for (const chart of ["#trends .chart", "#heat-maps table"]) {
    const parts = page.locator(chart).first().locator("[data-tip]");
    const tips = await parts.evaluateAll((elements) => elements.map((element) => element.dataset.tip));
    assert.ok(tips.length >= TEAM_SIZES.length);

    await tabTo(page, chart);
    for (const tip of tips) {
      assert.equal(await tooltip(page), tip);
      await page.keyboard.press("ArrowRight");
    }
  }
});

phoneTest("a report with charts", REPORT, async (page) => {
  const boundsOf = (selector) => page.locator(selector).evaluate((element) => element.getBoundingClientRect().toJSON());

  // A tap that narrowly misses a point still shows the point's tooltip.
  await scrollTo(page, "#trends .chart");
  const marker = await boundsOf("#trends [data-tip^='sweep, n = 2'] path");
  const chart = await boundsOf("#trends .chart");
  const position = { x: marker.right - chart.x + 10, y: marker.bottom - chart.y + 5 };
  await tap(page, "#trends .chart", { position });
  assert.match(await tooltip(page), /^sweep, n = 2\n/);

  await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  const negativeCell = page.locator("#heat-maps .behind").first();
  const colour = await negativeCell.evaluate((cell) => getComputedStyle(cell).backgroundColor);
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  assert.ok(red > 1.5 * green && green > 2 * blue, "a share below 0 is orange in the dark theme");
});
