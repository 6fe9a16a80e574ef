// Tests of the reports that isnork writes: their figures match the run's files, their links and commands work, and
// they fit on any screen.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import {
  BOARD, GIANTS, HOSTILE, layoutTest, numberIn, pageTest, phoneTest, scrollTo, settle, tabTo, toNumber, tooltip,
} from "./checks.js";
import { ISNORK, PHONE, isnork, scratch } from "./harness.js";

// The runs whose reports are tested. Later runs use the values that earlier runs tuned.

isnork("tune", "--board", BOARD, "-d", 12, "-n", "2,4", "--budget", 400, "--out", "tuning");

const sweepOnKraken = ["--strategy", "sweep", "--board", "kraken", "-d", 15, "-n", 1];
isnork("tune", ...sweepOnKraken, "--budget", 3000, "--out", "sweep");
isnork("scan", ...sweepOnKraken, "--vary", "caution", "--vary", "danger_radius", "--seeds", 3, "--out", "scan");

isnork(
  "tune", "--strategy", "sweep", "--board", "kraken,treasure", "-d", 20, "-n", 2,
  "--adapt", "--budget", 1000, "--out", "cases",
);
isnork(
  "tournament", "--board", `${BOARD},reef`, "-d", "10,15", "-r", "3,5", "-n", "2,4", "--seeds", 3,
  "--entry", "tuned=pod@tuning/best.toml", "--entry", "plain=pod", "--entry", `${HOSTILE}=random`,
  "--out", "tournament", "--handouts",
);
isnork(
  "tournament", "--board", GIANTS, "-d", "10,15", "-n", 2, "--seeds", 3,
  "--strategy", "sweep,random,idle", "--out", "giants",
);
isnork(
  "compare", "sweep", "sweep@sweep/best.toml", "--board", `${BOARD},kraken`, "-d", 15, "-n", 1, "--seeds", 40,
  "--out", "comparison",
);

const manyEntries = Array.from({ length: 30 }, (_, team) => ["--entry", `team-${team}=${team % 2 ? "idle" : "random"}`]);
isnork("tournament", "-d", 5, "-n", 1, "--seeds", 2, "--no-replays", ...manyEntries.flat(), "--out", "class");

const TOURNAMENT = "tournament/report.html";
const HANDOUT = "tournament/handouts/plain/index.html";

/**
 * Returns the text of a file in the scratch folder.
 * @param {string} file
 */
function read(file) {
  return readFileSync(scratch(file), "utf8");
}

/**
 * Returns one column of a CSV file whose cells contain no commas.
 * @param {string} file
 * @param {string} name The column's heading.
 */
function csvColumn(file, name) {
  const [header, ...rows] = read(file).trim().split(/\r?\n/).map((line) => line.split(","));
  return rows.map((row) => row[header.indexOf(name)]);
}

/**
 * Asserts that a percentage on a page is a share from a file, rounded to one decimal.
 * @param {number} percentage
 * @param {number} share
 */
function assertShows(percentage, share) {
  assert.ok(Math.abs(percentage - 100 * share) <= 0.051, `${percentage}% is not ${share}`);
}

// Tournaments and handouts.

pageTest("the tournament report agrees with summary.csv", TOURNAMENT, async (page) => {
  const labels = csvColumn("tournament/summary.csv", "strategy");
  assert.deepEqual(await page.locator("#ranking .label").allTextContents(), labels);
  assert.ok(labels.includes(HOSTILE));

  const shownShares = await page.locator("#ranking td strong").allTextContents();
  for (const [place, share] of csvColumn("tournament/summary.csv", "floored_share").entries()) {
    assertShows(toNumber(shownShares[place]), Number(share));
  }

  const trendTitles = await page.locator("#trends h3").allTextContents();
  assert.deepEqual(trendTitles, ["Share against d", "Share against r", "Share against n"]);
  assert.ok((await page.locator("#breakdown rect[data-tip^=Rescue]").count()) > 0);

  // There are 3 entries and 16 scenarios.
  const heatCells = "#heat-maps td[data-tip]";
  assert.equal(await page.locator(heatCells).count(), 3 * 16);
  await scrollTo(page, heatCells);
  await page.hover(heatCells);
  assert.match(await page.textContent(".tooltip:visible"), /cove.*\n.*% \(.* to .*\)/);
});

pageTest("the command for a dive replays that dive", TOURNAMENT, async (page) => {
  const env = { ...process.env, PATH: dirname(ISNORK) + delimiter + process.env.PATH };
  const dives = await page.locator("#extremes .note").all();
  assert.equal(dives.length, 6);
  for (const dive of dives) {
    const command = await dive.locator("code").textContent();
    const { score } = JSON.parse(execSync(`${command} --json`, { cwd: scratch(), env, stdio: "pipe" }));
    const shownScore = toNumber((await dive.textContent()).split("score")[1]);
    assert.ok(Math.abs(shownScore - score) <= 0.5, command);
  }

  // The Copy button selects the whole command.
  await dives[0].locator("button").click();
  assert.equal(await page.evaluate(() => String(getSelection())), await dives[0].locator("code").textContent());
});

pageTest("a phone shows every interval and lead", TOURNAMENT, async (page) => {
  const figures = await page.locator("#ranking td:not(:empty), #differences td small, #measures small").all();
  for (const figure of figures) {
    assert.ok(await figure.isVisible(), await figure.textContent());
  }
}, PHONE);

const PHONE_WIDTHS = [320, 375];
const LOSS_TABLES = [
  [TOURNAMENT, [...PHONE_WIDTHS, 720, 1366]],
  [HANDOUT, [...PHONE_WIDTHS, 720, 1366]],
  // In a wide window, each row is one line, and figures of ten digits make that line scroll.
  ["giants/report.html", PHONE_WIDTHS],
];

for (const [file, widths] of LOSS_TABLES) {
  pageTest(`${file} shows each cause of loss by name, without scrolling`, file, async (page) => {
    await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
    for (const width of widths) {
      await page.setViewportSize({ width, height: 740 });
      const tables = await page.locator("table:has(th:text-is('Rescue'))").all();
      assert.ok(tables.length > 0);
      for (const table of tables) {
        const headings = await table.locator("thead .number").allTextContents();
        const figures = await table.locator("tbody tr:first-child .number").evaluateAll((cells) =>
          cells.map((cell) => ({
            name: cell.dataset.name,
            overhang: cell.getBoundingClientRect().right - cell.closest(".scroll").getBoundingClientRect().right,
          })));
        assert.equal(figures.length, headings.length);
        for (const [index, { name, overhang }] of figures.entries()) {
          assert.equal(name.replace(/ \((.*)\)/, "$1"), headings[index]);
          assert.ok(overhang < 1, `${name} at a width of ${width}`);
        }
      }
    }
  });
}

/**
 * Returns whether an element is the one that the reader sees at the middle of its own box.
 * @param {Element} element
 */
function isSeen(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

for (const [screen, options] of Object.entries({ laptop: {}, phone: PHONE })) {
  pageTest(`a ${screen} keeps a long table's column and row names in view`, "class/report.html", async (page) => {
    // On a phone, each figure of the breakdown has its name beside it.
    const sections = ["#differences", "#duels", "#ranking", ...(options.isMobile ? [] : ["#breakdown"])];
    for (const section of sections) {
      for (const block of ["end", "center"]) {
        const row = page.locator(`${section} tbody tr`).nth(28);
        await row.locator("td").last().evaluate((cell, where) => cell.scrollIntoView({ block: where }), block);
        await settle(page);
        assert.ok(await page.locator(`${section} thead th:visible`).last().evaluate(isSeen), `${section}, ${block}`);
        assert.ok(await row.locator("th").first().evaluate(isSeen), `${section}, ${block}`);
      }
    }
  }, options);
}

pageTest("a handout links to its replays", HANDOUT, async (page) => {
  const links = await page.locator("#extremes a").all();
  assert.equal(links.length, 2);
  for (const link of links) {
    const replay = read(`${dirname(HANDOUT)}/${await link.getAttribute("href")}`);
    assert.match(replay, /<title>plain on /);
  }
});

// This is the first link from a loss to a minute before 400. Later minutes include the end of the dive.
const LOSS_LINK = /href="(?<file>[^"#]*)(?<hash>#t=(?<minute>[1-3]?\d?\d))&amp;species=/;
const loss = read(TOURNAMENT).match(LOSS_LINK).groups;

pageTest("a loss opens its replay at the minute where it shows", `tournament/${loss.file}`, async (page) => {
  await page.waitForSelector(`[aria-valuetext^="Minute ${loss.minute} of"]`, { state: "attached" });
}, { hash: loss.hash });

// Tuning runs.

pageTest("the tuning report agrees with summary.json", "tuning/report.html", async (page) => {
  const { test } = JSON.parse(read("tuning/summary.json"));
  assertShows(await numberIn(page, "#start"), test.start_share);
  assertShows(await numberIn(page, "#tuned"), test.tuned_share);
  assert.equal(await page.locator("#progress [data-tip^='Final test']").count(), 1);
  assert.ok((await page.locator("#parameters polyline").count()) > 0);
  assert.equal(await page.locator("#scenarios tbody tr").count(), 2);
});

pageTest("the tuning report leads with the values, and has a curve for each parameter", "sweep/report.html", async (page) => {
  const parameters = new Set(csvColumn("sweep/curves.csv", "parameter"));
  assert.deepEqual(new Set(await page.locator("#curves h3").allTextContents()), parameters);
  assert.equal(await page.locator("section").nth(1).getAttribute("id"), "best");
  assert.match(await page.textContent("#best tbody tr"), /^danger_radius/);
});

pageTest("the arrow keys step through a curve's points", "sweep/report.html", async (page) => {
  const points = page.locator("#curves .chart").first().locator("[data-tip]");
  const tips = await points.evaluateAll((elements) => elements.map((element) => element.dataset.tip));
  assert.ok(tips.length >= 10 && tips.every((tip) => /\d/.test(tip)));

  await tabTo(page, "#curves .chart");
  for (const tip of tips) {
    assert.equal(await tooltip(page), tip);
    await page.keyboard.press("ArrowRight");
  }
});

pageTest("an adapting run leads with each scenario's values, and defines its features", "cases/report.html", async (page) => {
  assert.equal(await page.locator("section").nth(1).getAttribute("id"), "cases");
  const table = page.locator("#cases table").first();
  const labels = await table.locator("tbody th").allTextContents();
  assert.deepEqual(labels.map((label) => label.split(/\W/)[0]), ["Start", "kraken", "treasure"]);

  const valuesIn = (board) => table.locator(`tr:has-text('${board}') td:not(.case)`).allTextContents();
  assert.notDeepEqual(await valuesIn("kraken"), await valuesIn("treasure"));

  const conditions = read("cases/best.toml").match(/^when = .*/gm).join(" ");
  const testedFeatures = new Set(conditions.match(/\w+(?= [<>])/g));
  assert.ok(testedFeatures.size > 0);
  assert.deepEqual(new Set(await page.locator("#cases dt").allTextContents()), testedFeatures);
});

pageTest("a phone shows the ranges of the values to use, without scrolling", "sweep/report.html", async (page) => {
  assert.match(await page.textContent("#best tbody td:last-child"), /\d to \d/);
  for (const width of [320, 375]) {
    await page.setViewportSize({ width, height: 740 });
    const boxes = page.locator("#best .scroll, #parameters .scroll");
    const overflows = await boxes.evaluateAll((elements) => elements.map((box) => box.scrollWidth - box.clientWidth));
    assert.deepEqual(overflows, [0, 0]);
  }
});

// The layout of every kind of report.

phoneTest("a comparison", "comparison/report.html");
phoneTest("a handout", HANDOUT);
phoneTest("the report of an adapting run", "cases/report.html");
phoneTest("the scan report", "scan/report.html");
phoneTest("the tournament report", TOURNAMENT);
phoneTest("the tuning report", "tuning/report.html");

layoutTest("the tournament report", TOURNAMENT);
layoutTest("a report of huge scores", "giants/report.html");
layoutTest("a handout", HANDOUT);
layoutTest("the tuning report", "tuning/report.html");
layoutTest("a tuning report with values to use", "sweep/report.html");
layoutTest("the report of an adapting run", "cases/report.html");
layoutTest("the scan report", "scan/report.html");
