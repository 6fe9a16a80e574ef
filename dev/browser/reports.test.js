import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { BOARD, GIANTS, HOSTILE, layoutTest, numberIn, pageTest, phoneTest, scrollTo, tabTo, toNumber, tooltip } from "./checks.js";
import { ISNORK, PHONE, isnork, scratch } from "./harness.js";

isnork("tune", "--board", BOARD, "-d", 12, "-n", "2,4", "--budget", 400, "--out", "tuning");
const kraken = ["--strategy", "sweep", "--board", "kraken", "-d", 15, "-n", 1];
isnork("tune", ...kraken, "--budget", 3000, "--out", "sweep");
isnork("scan", ...kraken, "--vary", "caution", "--vary", "danger_radius", "--seeds", 3, "--out", "scan");
isnork("tune", "--strategy", "sweep", "--board", "kraken,treasure", "-d", 20, "-n", 2, "--adapt", "--budget", 1000, "--out", "cases");
const entries = ["tuned=pod@tuning/best.toml", "plain=pod", `${HOSTILE}=random`].flatMap((entry) => ["--entry", entry]);
isnork("tournament", "--board", `${BOARD},reef`, "-d", "10,15", "-r", "3,5", "-n", "2,4", "--seeds", 3, ...entries, "--out", "tournament", "--handouts");
isnork("compare", "sweep", "sweep@sweep/best.toml", "--board", `${BOARD},kraken`, "-d", 15, "-n", 1, "--seeds", 40, "--out", "comparison");

const isClose = (shown, exact) => Math.abs(shown - 100 * exact) <= 0.051;

pageTest("the tournament report agrees with summary.csv", "tournament/report.html", async (page) => {
  const [header, ...rows] = readFileSync(scratch("tournament/summary.csv"), "utf8").trim().split(/\r?\n/).map((line) => line.split(","));
  const column = (name) => rows.map((row) => row[header.indexOf(name)]);
  assert.deepEqual(await page.locator("#ranking .label").allTextContents(), column("strategy"));
  assert.ok(column("strategy").includes(HOSTILE));
  const shares = await page.locator("#ranking td strong").allTextContents();
  column("floored_share").forEach((share, place) => assert.ok(isClose(toNumber(shares[place]), share), `${shares[place]} is not ${share}`));

  assert.deepEqual(await page.locator("#trends h3").allTextContents(), ["Share against d", "Share against r", "Share against n"]);
  assert.equal(await page.locator("#heat-maps td[data-tip]").count(), 3 * 16);
  assert.ok((await page.locator("#breakdown rect[data-tip^=Rescue]").count()) > 0);
  await scrollTo(page, "#heat-maps td[data-tip]");
  await page.hover("#heat-maps td[data-tip]");
  assert.match(await page.textContent(".tooltip:visible"), /cove.*\n.*% \(.* to .*\)/);
});

pageTest("the command for a dive replays that dive", "tournament/report.html", async (page) => {
  const env = { ...process.env, PATH: dirname(ISNORK) + delimiter + process.env.PATH };
  const dives = await page.locator("#extremes .note").all();
  assert.equal(dives.length, 6);
  for (const dive of dives) {
    const command = await dive.locator("code").textContent();
    const { score } = JSON.parse(execSync(`${command} --json`, { cwd: scratch(), env, stdio: "pipe" }));
    assert.ok(Math.abs(toNumber((await dive.textContent()).split("score")[1]) - score) <= 0.5, command);
  }
  await dives[0].locator("button").click();
  assert.equal(await page.evaluate(() => String(getSelection())), await dives[0].locator("code").textContent());
});

pageTest("the tuning report agrees with summary.json", "tuning/report.html", async (page) => {
  const { test } = JSON.parse(readFileSync(scratch("tuning/summary.json"), "utf8"));
  assert.ok(isClose(await numberIn(page, "#start"), test.start_share));
  assert.ok(isClose(await numberIn(page, "#tuned"), test.tuned_share));
  assert.equal(await page.locator("#progress [data-tip^='Final test']").count(), 1);
  assert.ok((await page.locator("#parameters polyline").count()) > 0);
  assert.equal(await page.locator("#scenarios tbody tr").count(), 2);
});

pageTest("a phone shows every interval and lead", "tournament/report.html", async (page) => {
  for (const figure of await page.locator("#ranking td:not(:empty), #differences td small, #measures small").all()) {
    assert.ok(await figure.isVisible(), await figure.textContent());
  }
}, PHONE);

pageTest("a handout links to its replays", "tournament/handouts/plain/index.html", async (page) => {
  const links = await page.locator("#extremes a").all();
  assert.equal(links.length, 2);
  for (const link of links) {
    const replay = readFileSync(scratch(`tournament/handouts/plain/${await link.getAttribute("href")}`), "utf8");
    assert.match(replay, /<title>plain on /);
  }
});

const [, lossReplay, lossHash, lossMinute] = readFileSync(scratch("tournament/report.html"), "utf8").match(/href="([^"#]*)(#t=([1-3]?\d?\d))&amp;species=/);
pageTest("a loss opens its replay at the minute where it shows", `tournament/${lossReplay}`, async (page) => {
  await page.waitForSelector(`[aria-valuetext^="Minute ${lossMinute} of"]`, { state: "attached" });
}, { hash: lossHash });

phoneTest("a comparison", "comparison/report.html");
phoneTest("a handout", "tournament/handouts/plain/index.html");

pageTest("the tuning report leads with the values, and has a curve for each parameter", "sweep/report.html", async (page) => {
  const rows = readFileSync(scratch("sweep/curves.csv"), "utf8").trim().split("\n").slice(1);
  const names = new Set(rows.map((row) => row.split(",")[0]));
  assert.deepEqual(new Set(await page.locator("#curves h3").allTextContents()), names);
  assert.equal(await page.locator("section").nth(1).getAttribute("id"), "best");
  assert.match(await page.textContent("#best tbody tr"), /^danger_radius/);
});

pageTest("the arrows go through a curve's figures", "sweep/report.html", async (page) => {
  const tips = await page.locator("#curves .chart").first().locator("[data-tip]").evaluateAll((owners) => owners.map((owner) => owner.dataset.tip));
  assert.ok(tips.length >= 10 && tips.every((tip) => /\d/.test(tip)));
  await tabTo(page, "#curves .chart");
  for (const tip of tips) {
    assert.equal(await tooltip(page), tip);
    await page.keyboard.press("ArrowRight");
  }
});

pageTest("an adapting run lists each scenario's features, case and values", "cases/report.html", async (page) => {
  const rows = await page.locator("#scenarios tbody tr").allTextContents();
  assert.equal(rows.length, 2);
  for (const row of rows) assert.match(row, /Features: .*Case: .*Values: /s);
});

phoneTest("the report of an adapting run", "cases/report.html");
phoneTest("the scan report", "scan/report.html");
phoneTest("the tournament report", "tournament/report.html");
phoneTest("the tuning report", "tuning/report.html");

pageTest("a phone shows the ranges of the values to use, without scrolling", "sweep/report.html", async (page) => {
  assert.match(await page.textContent("#best tbody td:last-child"), /\d to \d/);
  for (const width of [320, 375]) {
    await page.setViewportSize({ width, height: 740 });
    assert.deepEqual(await page.$$eval("#best .scroll, #parameters .scroll", (boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth)), [0, 0]);
  }
});

isnork("tournament", "--board", GIANTS, "-d", "10,15", "-n", 2, "--seeds", 3, "--strategy", "sweep,random,idle", "--out", "giants");

layoutTest("the tournament report", "tournament/report.html");
layoutTest("a report of huge scores", "giants/report.html");
layoutTest("a handout", "tournament/handouts/plain/index.html");
layoutTest("the tuning report", "tuning/report.html");
layoutTest("a tuning report with values to use", "sweep/report.html");
layoutTest("the scan report", "scan/report.html");
