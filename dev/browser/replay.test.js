import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { BOARD, GIANTS, HOSTILE, checkPlayback, isOnScreen, layoutTest, newTab, numberIn, pageTest, phoneTest, picture, scrollTo, tabTo, tap, toNumber, tooltip, visit, waitForAddress } from "./checks.js";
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
const byMinute = Array.from({ length: 481 }, () => []);
for (const row of trace) byMinute[row.minute].push(row);
const traced = (minute, kind) => byMinute[minute].filter((row) => row.kind === kind);
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const sum = (texts) => texts.reduce((total, text) => total + (/\d/.test(text) ? toNumber(text) : 0), 0);
const legend = (page) => page.$$eval("#legend tr", (lines) => lines.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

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
  assert.equal(await numberIn(page, "#never-found"), outcome.never_found);
  assert.equal(await numberIn(page, "#not-by-all"), outcome.ceiling - outcome.earned - outcome.never_found);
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
  await page.click("#timeline", { position: { x: width - 19, y: height - 36 } });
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
  const shown = await page.locator("#pressing code, #letters code").allTextContents();
  assert.deepEqual(shown.map((text) => text.replace("…", "")).sort(), pressed.filter(Boolean).sort());
  assert.match(await page.textContent("#letters li"), /opening call/);
  await page.keyboard.press("End");
  const meanings = await page.locator("#letters .meaning").allTextContents();
  assert.ok(meanings.length > 0);
  for (const meaning of meanings) assert.match(meaning, /^(Turtle|Clam|<\/script><b>)( #\d+)? (near \(.+\)|in sight)$/);
});

writeFileSync(scratch("anemones.csv"), "name,happiness,count\nAnemone,50,3\n");
dive("initials.html", "--board", "anemones.csv", "-d", 30, "-n", N, "--set", "convention=species");

pageTest("the sound check is no sighting, though its letter also names a species", "initials.html", async (page) => {
  const lines = () => page.$$eval("#letters li", (items) => items.map(({ children }) => `${children[2].textContent} ${children[3].textContent}`));
  assert.deepEqual(await lines(), Array(N).fill("A opening call, as a sound check"));
  await page.keyboard.press("End");
  assert.equal((await lines())[0], "A Anemone in sight");
});

pageTest("Show everyone clears the snorkeler and the species", "pod.html", async (page) => {
  for (const hash of ["#snorkeler=1&species=2", "#species=1"]) {
    await visit(page, hash);
    assert.ok(await page.isVisible("#everyone"), hash);
    await page.click("#everyone");
    await waitForAddress(page, "");
    assert.equal(await page.locator("[aria-pressed=true], #everyone:visible").count(), 0);
  }
});

pageTest("a chosen snorkeler's letters are all listed, and have a lane", "pod.html", async (page) => {
  const pressed = trace.filter((row) => row.kind === "snorkeler" && row.letter);
  const readAll = async () => {
    const words = await page.locator("#letters code").allTextContents();
    const next = page.locator("#letters-pager [aria-label='Next page']");
    if (await next.isDisabled()) return words;
    await next.click();
    return [...words, ...(await readAll())];
  };
  assert.equal((await readAll()).join("").length, pressed.length);
  await page.click("#roster button >> nth=3");
  const hers = await readAll();
  assert.equal(hers.toReversed().join(""), pressed.filter(({ id }) => id === "3").map(({ letter }) => letter).join(""));
  assert.ok(await page.$$eval("#letters li, #letters span", (parts) => parts.every((part) => part.scrollWidth <= part.clientWidth)));
  await tabTo(page, "#timeline");
  await page.keyboard.press("End");
  assert.ok((await tooltip(page)).includes(`Snorkeler 3 presses ${hers[0]}: `));
}, { hash: "#t=480", viewport: { width: 1280, height: 720 } });

pageTest("the address follows the view, and says what it cannot show", "pod.html", async (page) => {
  assert.equal(await page.inputValue("#scrub"), "120");
  await page.keyboard.press("n");
  await page.keyboard.press("ArrowRight");
  await waitForAddress(page, "#t=121&snorkeler=0");
  await page.click("#legend button >> text=Clam");
  await page.click("#copy-link");
  await page.waitForSelector("#notice:has-text('#t=121&snorkeler=0&species=2')");
  await page.reload();
  assert.deepEqual(await page.locator("#clock, #letters-title").allTextContents(), ["2:01", "Letters from snorkeler 0 about Clam"]);
  const mistakes = [["#zoom=0", /zoom runs from 1 to 25/], ["#x=13", /from -12 to 12/], ["#hide=Fish", /Trails, Sight/], ["#filter=Big", /All, Seen/], ["#species-page=2", /from 1 to 1/], ["#t=noon", /t=noon, but t runs from 0 to 480/], ["#t=9:00", /t=9:00, but/], ["#snorkeler=5", /from 0 to 4/], ["#time=3", /"time", but/]];
  for (const [hash, message] of mistakes) {
    await visit(page, hash);
    assert.match(await page.textContent("#notice"), message);
  }
}, { hash: "#t=2:00" });

pageTest("the tables count the individuals that the trace puts in sight", "pod.html", async (page) => {
  const names = [HOSTILE, "Turtle", "Clam"];
  for (const minute of [20, 480]) {
    await page.fill("#scrub", String(minute));
    const seen = names.map(() => Array.from({ length: N }, () => new Set()));
    for (let before = 0; before <= minute; before++) {
      const team = traced(before, "snorkeler");
      for (const creature of traced(before, "creature")) {
        for (const her of team) if (distance(creature, her) <= R) seen[names.indexOf(creature.species)][her.id].add(creature.id);
      }
    }
    assert.deepEqual((await page.locator("#seen td").allTextContents()).map(Number), seen.flat().map(({ size }) => size));
    assert.deepEqual((await legend(page)).map((cells) => Number(cells[1])), seen.map((sets) => new Set(sets.flatMap((ids) => [...ids])).size));
  }
});

pageTest("the keyboard reaches the details of the map, the timeline and the tables", "random.html", async (page) => {
  await tabTo(page, "#map");
  const first = await tooltip(page);
  await page.keyboard.press("ArrowRight");
  assert.match(await tooltip(page), /^Cell .*\n.+/);
  assert.notEqual(await tooltip(page), first);
  assert.equal(await page.inputValue("#scrub"), "200");

  await tabTo(page, "#timeline");
  await page.keyboard.press("ArrowDown");
  const [, clock] = (await tooltip(page)).match(/^(\d:\d\d), .*\nSnorkeler \d is too close/);
  await page.keyboard.press("Enter");
  assert.equal(await page.textContent("#clock"), clock);

  await tabTo(page, "#seen");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  assert.match(await tooltip(page), /^Snorkeler 1 and Turtle\nSaw \d of/);
  await page.keyboard.press("Escape");
  assert.equal(await tooltip(page), "");
}, { hash: "#t=200" });

writeFileSync(scratch("pool.csv"), "name,happiness,count\nPebble,0,3\nGhost,5,0\nSnail,1,90\n");
dive("pool.html", "--board", "pool.csv", "-d", 1, "-n", 30, "--strategy", "idle");

pageTest("a crowded cell names its creatures, and a species without points says why", "pool.html", async (page) => {
  await page.hover("#map");
  assert.match(await tooltip(page), /Snail #\d+ worth 1[^]*Snorkeler 0 [^]*and 26 more snorkelers/);
  assert.deepEqual((await legend(page)).map((cells) => cells.join(" ")), ["Ghost 0 0 5 absent", "Snail 90 90 1 52.5", "Pebble 3 3 0 worthless"]);
});

const rows = Array.from({ length: 800 }, (_, index) => `Kind ${index},${1 + (index % 5)},${index % 13 === 0},${index % 2 === 0},1,2`);
writeFileSync(scratch("many.csv"), ["name,happiness,dangerous,moves,min_count,max_count", ...rows].join("\n"));
const many = dive("many.html", "--board", "many.csv", "-d", 30, "-n", 20, "--strategy", "sweep");

pageTest("800 species come a page at a time, and can be searched, filtered and sorted", "many.html", async (page) => {
  assert.ok(statSync(scratch("many.html")).size < 2e6);
  await checkLastFrame(page, many);
  const first = await page.textContent("#legend th >> nth=0");
  await page.locator("#legend-box").evaluate((box) => (box.scrollTop = box.scrollHeight));
  await page.click("#legend-pager [aria-label='Next page']");
  assert.match(await page.textContent("#legend-pager"), /31–60 of 800/);
  assert.notEqual(await page.textContent("#legend th >> nth=0"), first);
  assert.equal(await page.locator("#legend-box").evaluate((box) => box.scrollTop), 0);

  await page.click("#orders >> text=Points");
  const points = (await legend(page)).map((cells) => toNumber(cells[4]));
  assert.deepEqual(points, points.toSorted((a, b) => b - a));
  await page.click("#orders >> text=Name");
  await page.keyboard.press("/");
  await page.keyboard.type("KIND 77");
  const found = rows.map((row) => row.split(",")[0]).filter((name) => name.includes("77"));
  assert.deepEqual((await legend(page)).map(([name]) => name), found);
  assert.deepEqual(await page.locator("#seen tbody th").allTextContents(), found.slice(0, 15));
  assert.equal(await page.textContent("#legend-title"), "Species", "N is typed, and chooses no snorkeler");

  await page.fill("#search", "");
  await page.selectOption("#filter", "Unseen");
  assert.deepEqual(new Set((await legend(page)).map((cells) => cells[4])), new Set(["unseen"]));
});

dive("crowd.html", "--board", "menagerie", "-d", 12, "-n", 32);

/** Everything that a reader can set, as the page shows it. */
async function view(page) {
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  const places = [];
  for (const part of [0.2, 0.7]) {
    await page.mouse.move(x + part * width, y + part * height);
    places.push(await tooltip(page));
  }
  const controls = await page.$$eval("main :is(input, select)", (all) => all.map((one) => (one.type === "checkbox" ? one.checked : one.value)));
  return { places, controls, text: await page.innerText("main") };
}

pageTest("a link brings back all of the view, and an empty address the first one", "crowd.html", async (page) => {
  const first = await view(page);
  const checkLink = async () => {
    await page.click("#copy-link");
    await page.evaluate(() => scrollTo(0, 0));
    const expected = await view(page);
    const tab = await newTab(page);
    assert.deepEqual(await view(tab), expected, page.url());
    await tab.close();
  };
  await page.fill("#scrub", "200");
  await page.selectOption("#speed", "4");
  for (const layer of ["Trails", "Explored"]) await page.uncheck(`#layers >> text=${layer}`);
  await page.fill("#search", "e a");
  await page.selectOption("#filter", "Seen");
  await page.dblclick("#orders >> text=Points");
  for (const pager of ["legend-pager", "letters-pager", "seen-rows", "seen-columns"]) await page.click(`#${pager} [aria-label='Next page']`);
  await page.dblclick("#zoom-in");
  await checkLink();

  await page.click("#roster button >> nth=7");
  await checkLink();
  assert.doesNotMatch(page.url(), /&[xy]=/, "the map follows her");

  await page.hover("#map");
  await page.mouse.down();
  await page.mouse.move(200, 250);
  await page.mouse.up();
  await page.waitForFunction(() => /zoom=2.25&x=.+&y=/.test(location.hash));
  await checkLink();

  await visit(page, "#");
  assert.deepEqual(await view(page), first);
});

dive("giants.html", "--board", GIANTS, "-d", 8, "-n", 40, "--set", "return_margin=20");
const settings = ["optimism", "altruism", "fixed_weight", "report_weight", "claim_softness", "elbow_room", "chase_spread", "shadow_gain", "unseen_risk", "rumour_risk", "slack_price", "rest_radius"];
dive("tuned.html", "--board", "menagerie", "-d", 12, "-n", 12, ...settings.flatMap((name) => ["--set", `${name}=1.125`]));

writeFileSync(scratch("crasher.sh"), `while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1}';;
*'"dive"'*) minute=0; echo '{"type":"ready"}';;
*) [ $minute = 70 ] && { echo 'a bug ${HOSTILE}' >&2; exit 3; }
   echo '{"type":"action","minute":'$minute'}'; minute=$((minute + 1));;
esac; done`);
assert.throws(() => dive("failed.html", "--board", BOARD, "-d", D, "-n", 2, "--no-time-limits", "--strategy", "exec:sh crasher.sh"), { status: 1 });

pageTest("the replay of a failed dive says when and why it failed", "failed.html", async (page) => {
  assert.ok(await isOnScreen(page, "#failure"));
  assert.equal(await page.textContent("#failure-title"), "This dive failed in minute 70 (1:10)");
  assert.ok((await page.textContent("#failure-message")).includes(`a bug ${HOSTILE}`));
  await page.click("#to-failure");
  assert.equal(await page.textContent("#clock"), "1:10");
});

pageTest("the replay of a finished dive has no notice of a failure", "pod.html", async (page) => {
  assert.ok(await page.isHidden("#failure"));
});

layoutTest("the replay of a failed dive", "failed.html");
phoneTest("the replay of a failed dive", "failed.html");
layoutTest("a replay under a tall heading", "tuned.html", { hash: "#t=100" });
layoutTest("a replay of long names and huge scores", "giants.html", { hash: "#t=480" });

pageTest("a small laptop shows the map, the score and the timeline together", "pod.html", async (page) => {
  for (const part of ["#map", "#score", "#play", "#timeline"]) assert.ok(await isOnScreen(page, part), part);
}, { viewport: { width: 1024, height: 768 } });

phoneTest("the replay", "random.html", async (page) => {
  assert.ok((await isOnScreen(page, "#play")) && (await isOnScreen(page, "#map")));
  await tap(page, "#to-end");
  await scrollTo(page, "#seen");
  await tap(page, "#seen td.hurt");
  assert.match(await tooltip(page), /lost [1-9]/);
  await scrollTo(page, "#timeline");
  const { width, height } = await page.locator("#timeline").boundingBox();
  await tap(page, "#timeline", { position: { x: width - 16, y: height - 36 } });
  assert.match(await tooltip(page), /is rescued/);
});
