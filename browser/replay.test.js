import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { BOARD, HOSTILE, checkPlayback, numberIn, pageTest, phoneTest, picture, toNumber } from "./checks.js";
import { isnork, scratch } from "./harness.js";

const [D, R, N] = [12, 3.7, 5];

function dive(page, ...args) {
  return JSON.parse(isnork("dive", "--json", "--replay", page, ...args));
}

const setting = ["--board", BOARD, "-d", D, "-r", R, "-n", N, "--seed", 4];
const pod = dive("pod.html", ...setting, "--trace", "pod.csv");
const random = dive("random.html", ...setting, "--strategy", "random", "--rules", "classic");

const trace = readFileSync(scratch("pod.csv"), "utf8").trim().split(/\r?\n/).slice(1).map((line) => {
  const [minute, kind, id, species, x, y, letter] = line.split(",");
  return { minute: Number(minute), kind, id, species, x: Number(x), y: Number(y), letter };
});
const traced = (minute, kind) => trace.filter((row) => row.minute === minute && row.kind === kind);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const sum = (texts) => texts.reduce((total, text) => total + toNumber(text), 0);

/** Where a cell is on the screen while the whole ocean shows. */
async function pixelOf(page, { x, y }) {
  const box = await page.locator("#map").boundingBox();
  const scale = (Math.min(box.width, box.height) - 16) / (2 * D + 1);
  return [box.x + box.width / 2 + x * scale, box.y + box.height / 2 - y * scale];
}

async function checkLastFrame(page, outcome) {
  await page.keyboard.press("End");
  assert.equal(await page.textContent("#clock"), "8:00");
  assert.equal(await numberIn(page, "#score"), outcome.score);
  assert.equal(toNumber((await page.textContent("#share")).split("ceiling,")[1]), outcome.ceiling);
  assert.equal(sum(await page.locator("#roster .number").allTextContents()), outcome.score);
}

pageTest("the controls work, and the last frame has the command's score", "pod.html", async (page) => {
  const firstScore = await page.textContent("#score");
  await checkPlayback(page);
  await checkLastFrame(page, pod);
  await page.keyboard.press("Home");
  assert.equal(await page.textContent("#score"), firstScore);

  await page.selectOption("#speed", "0.25");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("scrub").valueAsNumber > 0);
  await page.click("#play");
  const paused = await page.inputValue("#scrub");
  await page.waitForTimeout(600);
  assert.equal(await page.inputValue("#scrub"), paused);
});

pageTest("penalties and rescues count, and the timeline jumps to them", "random.html", async (page) => {
  await checkLastFrame(page, random);
  assert.equal(await numberIn(page, "#rescues"), -1000 * random.stranded);
  assert.ok(random.stranded > 0 && (await numberIn(page, "#danger")) < 0);
  assert.ok((await page.locator("#seen td.hurt").count()) > 0);

  await page.keyboard.press("Home");
  const { width, height } = await page.locator("#timeline").boundingBox();
  await page.click("#timeline", { position: { x: width - 19, y: height - 22 } });
  assert.equal(await page.inputValue("#scrub"), "480");
  assert.match(await page.textContent(".tooltip"), /Snorkeler \d is rescued: −1,000/);
  await page.click("#timeline", { position: { x: (62 + width - 14) / 2, y: 10 } });
  assert.equal(await page.textContent("#clock"), "4:00");

  await page.keyboard.press(",");
  const totals = () => page.locator("#earned, #danger").allTextContents();
  const atEvent = await totals();
  await page.keyboard.press("ArrowLeft");
  assert.notDeepEqual(await totals(), atEvent);
});

pageTest("a selected snorkeler sees what the trace puts within r", "pod.html", async (page) => {
  await page.click("#roster button >> nth=2");
  for (const minute of [0, 31, 77, 150, 333]) {
    await page.fill("#scrub", String(minute));
    const her = traced(minute, "snorkeler")[2];
    const inSight = traced(minute, "creature").filter((creature) => distance(creature, her) <= R);
    const mind = (await page.innerText("#mind")).replaceAll("−", "-");
    assert.ok(mind.includes(`At (${her.x}, ${her.y})`) && mind.includes(`in sight: ${inSight.length}\n`), mind);
  }
  assert.notEqual(await page.textContent("#mind strong"), "Snorkeler 2", "pod exposes a note");
  assert.equal(sum(await page.locator("#legend td:last-child").allTextContents()), await numberIn(page, "#roster .number >> nth=2"));

  const path = trace.filter((row) => row.kind === "snorkeler" && row.id === "2" && row.minute <= 333);
  const side = 2 * D + 1;
  const cells = Array.from({ length: side ** 2 }, (_, place) => ({ x: (place % side) - D, y: Math.floor(place / side) - D }));
  const seen = cells.filter((cell) => path.some((her) => distance(cell, her) <= R));
  assert.equal(await page.textContent("#covered"), `Snorkeler 2 has seen ${((100 * seen.length) / cells.length).toFixed(1)}% of the cells.`);

  const hidden = traced(333, "creature").find((creature) => distance(creature, path.at(-1)) > R);
  const name = `${hidden.species} #${hidden.id} `;
  await page.mouse.move(...(await pixelOf(page, hidden)));
  assert.ok(!(await page.textContent(".tooltip")).includes(name));
  await page.keyboard.press("Escape");
  assert.ok((await page.textContent(".tooltip")).includes(name));
});

pageTest("the map names what is under the pointer, selects, zooms and pans", "pod.html", async (page) => {
  assert.equal(await page.textContent("#clock"), "1:00");
  await page.mouse.move(...(await pixelOf(page, traced(60, "creature")[0])));
  assert.ok((await page.textContent(".tooltip")).includes(`${HOSTILE} #0 worth 90, moves, dangerous`));
  assert.equal(await page.textContent("#legend th >> nth=0"), HOSTILE);

  await page.mouse.click(...(await pixelOf(page, traced(60, "snorkeler")[0])));
  assert.equal(await page.textContent("#legend-title"), "Species, for snorkeler 0");
  await page.click("#everyone");

  const whole = await picture(page, "#map");
  const centre = await pixelOf(page, { x: 0, y: 0 });
  await page.mouse.move(...centre);
  await page.mouse.wheel(0, -300);
  await page.waitForSelector("#map.zoomed");
  const zoomed = await picture(page, "#map");
  await page.mouse.down();
  await page.mouse.move(centre[0] + 70, centre[1] + 40);
  await page.mouse.up();
  assert.equal(new Set([whole, zoomed, await picture(page, "#map")]).size, 3);
  await page.keyboard.press("0");
  assert.equal(await page.textContent("#zoom-fit"), "100%");
  const fitted = await picture(page, "#map");
  await page.uncheck("#layers >> text=Danger");
  assert.notEqual(await picture(page, "#map"), fitted);
}, { hash: "#t=60" });

pageTest("letters show as they are pressed, with their meaning", "pod.html", async (page) => {
  const { minute } = trace.find((row) => row.letter);
  await page.fill("#scrub", String(minute));
  const pressed = traced(minute, "snorkeler").map(({ letter }) => letter);
  assert.deepEqual((await page.locator("#roster code").allTextContents()).map((text) => text.trim()), pressed);
  const shown = await page.locator(".letters code").allTextContents();
  assert.deepEqual(shown.map((text) => text.replace("…", "")).sort(), pressed.filter(Boolean).sort());
  await page.keyboard.press("End");
  const meanings = await page.locator("#letters .meaning").allTextContents();
  assert.ok(meanings.length > 0);
  for (const meaning of meanings) assert.match(meaning, /^(Turtle|Clam|<\/script><b>)( #\d+)? (near \(.+\)|in sight)$/);
});

const rows = Array.from({ length: 800 }, (_, index) => `Kind ${index},${1 + (index % 5)},${index % 13 === 0},${index % 2 === 0},1,2`);
writeFileSync(scratch("many.csv"), ["name,happiness,dangerous,moves,min_count,max_count", ...rows].join("\n"));
const many = dive("many.html", "--board", "many.csv", "-d", 30, "-n", 20, "--strategy", "sweep");

pageTest("800 species come a page at a time", "many.html", async (page) => {
  assert.ok(statSync(scratch("many.html")).size < 2e6);
  await checkLastFrame(page, many);
  const first = await page.textContent("#legend th >> nth=0");
  await page.click("#legend-pager [aria-label='Next page']");
  assert.match(await page.textContent("#legend-pager"), /31–60 of 800/);
  assert.notEqual(await page.textContent("#legend th >> nth=0"), first);
});

phoneTest("the replay", "pod.html");
