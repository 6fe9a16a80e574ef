// Tests the replay of a dive. Many tests compare the page with the same dive's JSON result or its
// CSV trace.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import {
  BOARD,
  GIANTS,
  HOSTILE,
  checkPlayback,
  isOnScreen,
  layoutTest,
  newTab,
  numberIn,
  pageTest,
  phoneTest,
  picture,
  scrollTo,
  settle,
  tabTo,
  tap,
  toNumber,
  tooltip,
  visit,
  waitForAddress,
} from "./checks.js";
import { isnork, scratch } from "./harness.js";

// The grid size, the sight radius and the number of snorkelers in most of these dives.
const D = 12;
const R = 3.7;
const N = 5;

// These sizes, in pixels, repeat those in the replay's camera.js and timeline.js.
const MAP_MARGIN = 8;
const TIMELINE_LEFT_MARGIN = 62;
const TIMELINE_RIGHT_MARGIN = 14;
/** The height of the middle of the Rescues lane above the bottom of the timeline. */
const RESCUES_LANE_OFFSET = 36;

/** Plays a dive, writes its replay to `file`, and returns the dive's JSON result. */
function dive(file, ...args) {
  return JSON.parse(isnork("dive", "--json", "--replay", file, ...args));
}

/** Parses a trace, which has a row for each snorkeler and each creature in each minute. */
function readTrace(file) {
  const [, ...lines] = readFileSync(scratch(file), "utf8").trim().split(/\r?\n/);
  return lines.map((line) => {
    const [minute, kind, id, species, x, y, letter] = line.split(",");
    return { minute: Number(minute), kind, id, species, x: Number(x), y: Number(y), letter };
  });
}

const setting = ["--board", BOARD, "-d", D, "-r", R, "-n", N, "--seed", 4];
const pod = dive("pod.html", ...setting, "--trace", "pod.csv");
const random = dive("random.html", ...setting, "--strategy", "random", "--rules", "classic");

const trace = readTrace("pod.csv");
const traceByMinute = Array.from({ length: 481 }, () => []);
for (const row of trace) {
  traceByMinute[row.minute].push(row);
}

/** Returns the rows of the trace for one minute. `kind` is "snorkeler" or "creature". */
function traced(minute, kind) {
  return traceByMinute[minute].filter((row) => row.kind === kind);
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Adds up the numbers in the elements that match a selector. It skips words such as "unseen". */
async function sumOf(page, selector) {
  const texts = await page.locator(selector).allTextContents();
  const numbers = texts.filter((text) => /\d/.test(text)).map(toNumber);
  return numbers.reduce((total, number) => total + number, 0);
}

/** Returns the text of each row of the Species panel, by column. */
function speciesRows(page) {
  return page.$$eval("#legend tr", (rows) =>
    rows.map((row) => {
      const [name, seen, count, happiness, points] = [...row.cells].map((cell) => cell.textContent);
      return { name, seen, count, happiness, points };
    }),
  );
}

/** Returns the position of a cell in the window, provided that the map shows the whole ocean. */
async function pixelOf(page, { x, y }) {
  const box = await page.locator("#map").boundingBox();
  const scale = (Math.min(box.width, box.height) - 2 * MAP_MARGIN) / (2 * D + 1);
  return [box.x + box.width / 2 + x * scale, box.y + box.height / 2 - y * scale];
}

/** Goes to the last minute, and checks the page's totals against the dive's JSON result. */
async function checkLastFrame(page, outcome) {
  await page.keyboard.press("End");
  assert.equal(await page.textContent("#clock"), "8:00");
  assert.equal(await numberIn(page, "#score"), outcome.score);
  const [, ceilingText] = (await page.textContent("#share")).split("ceiling,");
  assert.equal(toNumber(ceilingText), outcome.ceiling);
  assert.equal(await sumOf(page, "#roster .number"), outcome.score);
  assert.equal(await numberIn(page, "#never-found"), outcome.never_found);
  assert.equal(
    await numberIn(page, "#not-by-all"),
    outcome.ceiling - outcome.earned - outcome.never_found,
  );
}

pageTest(
  "the controls work, and the last frame has the command's score",
  "pod.html",
  async (page) => {
    const firstScore = await page.textContent("#score");
    await checkPlayback(page);
    await checkLastFrame(page, pod);
    await page.keyboard.press("Home");
    assert.equal(await page.textContent("#score"), firstScore);

    // A second press of Play pauses the replay.
    await page.selectOption("#speed", "0.25");
    await page.click("#play");
    await page.waitForFunction(() => document.getElementById("scrub").valueAsNumber > 0);
    await page.click("#play");
    const paused = await page.inputValue("#scrub");
    await page.waitForTimeout(600);
    assert.equal(await page.inputValue("#scrub"), paused);
  },
);

pageTest(
  "penalties and rescues count, and the timeline jumps to them",
  "random.html",
  async (page) => {
    await checkLastFrame(page, random);
    assert.equal(await numberIn(page, "#rescues"), -1000 * random.stranded);
    assert.ok(random.stranded > 0 && (await numberIn(page, "#danger")) < 0);
    assert.ok((await page.locator("#seen td.hurt").count()) > 0);

    await page.keyboard.press("Home");
    const { width, height } = await page.locator("#timeline").boundingBox();
    // A click five pixels before the rescues snaps to them.
    const nearRescues = { x: width - TIMELINE_RIGHT_MARGIN - 5, y: height - RESCUES_LANE_OFFSET };
    await page.click("#timeline", { position: nearRescues });
    assert.equal(await page.inputValue("#scrub"), "480");
    assert.match(await page.textContent(".tooltip"), /Snorkeler \d is rescued: −1,000/);
    const middleOfScoreChart = {
      x: (TIMELINE_LEFT_MARGIN + width - TIMELINE_RIGHT_MARGIN) / 2,
      y: 10,
    };
    await page.click("#timeline", { position: middleOfScoreChart });
    assert.equal(await page.textContent("#clock"), "4:00");

    // The comma goes to the previous event, so the totals differ one minute earlier.
    await page.keyboard.press(",");
    const totals = () => page.locator("#earned, #danger").allTextContents();
    const atEvent = await totals();
    await page.keyboard.press("ArrowLeft");
    assert.notDeepEqual(await totals(), atEvent);
  },
);

pageTest("a selected snorkeler sees what the trace puts within r", "pod.html", async (page) => {
  await page.click("#roster button >> nth=2");
  for (const minute of [0, 31, 77, 150, 333]) {
    await page.fill("#scrub", String(minute));
    const snorkeler = traced(minute, "snorkeler")[2];
    const inSight = traced(minute, "creature").filter(
      (creature) => distance(creature, snorkeler) <= R,
    );
    const details = (await page.innerText("#snorkeler-details")).replaceAll("−", "-");
    assert.ok(details.includes(`At (${snorkeler.x}, ${snorkeler.y})`), details);
    assert.ok(details.includes(`in sight: ${inSight.length}\n`), details);
  }
  assert.notEqual(
    await page.textContent("#snorkeler-details strong"),
    "Snorkeler 2",
    "pod exposes a note",
  );
  assert.equal(
    await sumOf(page, "#legend td:last-child"),
    await numberIn(page, "#roster .number >> nth=2"),
  );

  // Her coverage counts the cells within r of her path so far.
  const path = trace.filter(
    (row) => row.kind === "snorkeler" && row.id === "2" && row.minute <= 333,
  );
  const side = 2 * D + 1;
  const cells = Array.from({ length: side ** 2 }, (_, index) => ({
    x: (index % side) - D,
    y: Math.floor(index / side) - D,
  }));
  const seen = cells.filter((cell) => path.some((position) => distance(cell, position) <= R));
  const percent = ((100 * seen.length) / cells.length).toFixed(1);
  assert.equal(
    await page.textContent("#covered"),
    `Snorkeler 2 has seen ${percent}% of the cells.`,
  );

  // A creature that she cannot see appears only when Escape has deselected her.
  const hidden = traced(333, "creature").find((creature) => distance(creature, path.at(-1)) > R);
  const name = `${hidden.species} #${hidden.id} `;
  await page.mouse.move(...(await pixelOf(page, hidden)));
  assert.ok(!(await page.textContent(".tooltip")).includes(name));
  await page.keyboard.press("Escape");
  assert.ok((await page.textContent(".tooltip")).includes(name));
});

pageTest(
  "the map names what is under the pointer, selects, zooms and pans",
  "pod.html",
  async (page) => {
    assert.equal(await page.textContent("#clock"), "1:00");
    await page.mouse.move(...(await pixelOf(page, traced(60, "creature")[0])));
    assert.ok(
      (await page.textContent(".tooltip")).includes(`${HOSTILE} #0 happiness 90, moves, dangerous`),
    );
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
    const panned = await picture(page, "#map");
    assert.equal(new Set([whole, zoomed, panned]).size, 3);

    await page.keyboard.press("0");
    assert.equal(await page.textContent("#zoom-fit"), "100%");
    const fitted = await picture(page, "#map");
    await page.uncheck("#layers >> text=Danger");
    assert.notEqual(await picture(page, "#map"), fitted);
  },
  { hash: "#t=60" },
);

pageTest("letters show as they are pressed, with their meaning", "pod.html", async (page) => {
  const { minute } = trace.find((row) => row.letter);
  await page.fill("#scrub", String(minute));
  const pressed = traced(minute, "snorkeler").map(({ letter }) => letter);
  const rosterLetters = await page.locator("#roster code").allTextContents();
  assert.deepEqual(
    rosterLetters.map((text) => text.trim()),
    pressed,
  );

  const shown = await page.locator("#pressing code, #letters code").allTextContents();
  assert.deepEqual(
    shown.map((text) => text.replace("…", "")).sort(),
    pressed.filter(Boolean).sort(),
  );
  assert.match(await page.textContent("#letters li"), /tests whether the iSnork is muted/);
  await page.keyboard.press("End");
  const meanings = await page.locator("#letters .meaning").allTextContents();
  assert.ok(meanings.length > 0);
  for (const meaning of meanings) {
    assert.match(meaning, /^(Turtle|Clam|<\/script><b>)( #\d+)? (near \(.+\)|in sight)$/);
  }
});

writeFileSync(scratch("anemones.csv"), "name,happiness,count\nAnemone,50,3\n");
dive("initials.html", "--board", "anemones.csv", "-d", 30, "-n", N, "--set", "convention=species");

pageTest(
  "the letter that tests for muting is not read as a sighting, though it also names a species",
  "initials.html",
  async (page) => {
    const lines = () =>
      page.$$eval("#letters li", (items) =>
        items.map((item) => {
          const [, , letters, meaning] = item.children;
          return `${letters.textContent} ${meaning.textContent}`;
        }),
      );
    assert.deepEqual(await lines(), Array(N).fill("A tests whether the iSnork is muted"));
    await page.keyboard.press("End");
    assert.equal((await lines())[0], "A Anemone in sight");
  },
);

pageTest("Show everyone clears the snorkeler and the species", "pod.html", async (page) => {
  for (const hash of ["#snorkeler=1&species=2", "#species=1"]) {
    await visit(page, hash);
    assert.ok(await page.isVisible("#everyone"), hash);
    await page.click("#everyone");
    await waitForAddress(page, "");
    assert.equal(await page.locator("[aria-pressed=true], #everyone:visible").count(), 0);
  }
});

pageTest(
  "a chosen snorkeler's letters are all listed, and have a lane",
  "pod.html",
  async (page) => {
    const pressed = trace.filter((row) => row.kind === "snorkeler" && row.letter);
    /** Returns the listed words from the current page to the last page, newest first. */
    const readAllWords = async () => {
      const words = await page.locator("#letters code").allTextContents();
      const next = page.locator("#letters-pager [aria-label='Next page']");
      if (await next.isDisabled()) {
        return words;
      }
      await next.click();
      return [...words, ...(await readAllWords())];
    };
    assert.equal((await readAllWords()).join("").length, pressed.length);

    await page.click("#roster button >> nth=3");
    const herWords = await readAllWords();
    const herLetters = pressed.filter(({ id }) => id === "3").map(({ letter }) => letter);
    assert.equal(herWords.toReversed().join(""), herLetters.join(""));
    const allFit = (elements) => elements.every((item) => item.scrollWidth <= item.clientWidth);
    assert.ok(await page.$$eval("#letters li, #letters span", allFit));

    await tabTo(page, "#timeline");
    await page.keyboard.press("End");
    assert.ok((await tooltip(page)).includes(`Snorkeler 3 presses ${herWords[0]}: `));
  },
  { hash: "#t=480", viewport: { width: 1280, height: 720 } },
);

pageTest(
  "the address follows the view, and says what it cannot show",
  "pod.html",
  async (page) => {
    assert.equal(await page.inputValue("#scrub"), "120");
    await page.keyboard.press("n");
    await page.keyboard.press("ArrowRight");
    await waitForAddress(page, "#t=121&snorkeler=0");
    await page.click("#legend button >> text=Clam");
    await page.click("#copy-link");
    await page.waitForSelector("#notice:has-text('#t=121&snorkeler=0&species=2')");
    await page.reload();
    assert.deepEqual(await page.locator("#clock, #letters-title").allTextContents(), [
      "2:01",
      "Letters from snorkeler 0 about Clam",
    ]);

    const mistakes = [
      ["#zoom=0", /zoom runs from 1 to 25/],
      ["#x=13", /from -12 to 12/],
      ["#hide=Fish", /Trails, Sight/],
      ["#filter=Big", /All, Seen/],
      ["#species-page=2", /from 1 to 1/],
      ["#t=noon", /t=noon, but t runs from 0 to 480/],
      ["#t=9:00", /t=9:00, but/],
      ["#snorkeler=5", /from 0 to 4/],
      ["#time=3", /"time", but/],
    ];
    for (const [hash, message] of mistakes) {
      await visit(page, hash);
      assert.match(await page.textContent("#notice"), message);
    }
  },
  { hash: "#t=2:00" },
);

/**
 * Returns, for each snorkeler, the set of the ids that she has had in sight among the creatures of
 * one species, according to the trace.
 */
function idsSeenBySnorkeler(species, untilMinute) {
  const idSets = Array.from({ length: N }, () => new Set());
  for (let minute = 0; minute <= untilMinute; minute++) {
    const creatures = traced(minute, "creature").filter((row) => row.species === species);
    for (const snorkeler of traced(minute, "snorkeler")) {
      for (const creature of creatures) {
        if (distance(creature, snorkeler) <= R) {
          idSets[snorkeler.id].add(creature.id);
        }
      }
    }
  }
  return idSets;
}

pageTest(
  "the tables count the individuals that the trace puts in sight",
  "pod.html",
  async (page) => {
    for (const minute of [20, 480]) {
      await page.fill("#scrub", String(minute));
      const snorkelerCounts = [];
      const teamCounts = [];
      for (const species of [HOSTILE, "Turtle", "Clam"]) {
        const idSets = idsSeenBySnorkeler(species, minute);
        snorkelerCounts.push(...idSets.map((ids) => ids.size));
        teamCounts.push(new Set(idSets.flatMap((ids) => [...ids])).size);
      }

      const whoSawWhat = await page.locator("#seen td").allTextContents();
      assert.deepEqual(whoSawWhat.map(Number), snorkelerCounts);
      const seenColumn = (await speciesRows(page)).map((row) => Number(row.seen));
      assert.deepEqual(seenColumn, teamCounts);
    }
  },
);

pageTest(
  "the keyboard reaches the details of the map, the timeline and the tables",
  "random.html",
  async (page) => {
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
  },
  { hash: "#t=200" },
);

pageTest("Enter and Esc take the keyboard out of the search box", "pod.html", async (page) => {
  await page.keyboard.press("n");
  for (const [key, search, minute] of [
    ["Enter", "tur", "1"],
    ["Escape", "", "2"],
  ]) {
    await page.keyboard.press("/");
    await page.keyboard.type("tur");
    await page.keyboard.press(key);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.inputValue("#scrub"), minute);
    assert.equal(await page.inputValue("#search"), search);
    assert.equal((await speciesRows(page)).length, search ? 1 : 3);
  }
  assert.equal(await page.textContent("#legend-title"), "Species, for snorkeler 0");
});

pageTest(
  "zooming in never zooms out, even beyond this screen's limit after a link from a phone",
  "pod.html",
  async (page) => {
    await page.click("#zoom-in");
    await page.keyboard.press("+");
    await page.hover("#map");
    await page.mouse.wheel(0, -100);
    await settle(page);
    assert.equal(await page.textContent("#zoom-fit"), "450%");
    await page.click("#zoom-out");
    assert.equal(await page.textContent("#zoom-fit"), "300%");
  },
  { hash: "#zoom=4.5" },
);

pageTest(
  "an open tooltip follows the snorkeler, the minute and the zoom",
  "pod.html",
  async (page) => {
    for (const [selector, position, key] of [
      ["#timeline", { x: 300, y: 10 }, "n"],
      ["#timeline", { x: 300, y: 10 }, "p"],
      ["#map", { x: 150, y: 150 }, "+"],
      ["#legend tr >> nth=0", { x: 20, y: 5 }, "Home"],
      ["#seen td >> nth=0", { x: 5, y: 5 }, "End"],
    ]) {
      await scrollTo(page, selector);
      await page.hover(selector, { position });
      const before = await tooltip(page);
      await page.keyboard.press(key);
      await settle(page);
      const after = await tooltip(page);
      assert.notEqual(after, before, selector);

      await page.mouse.move(0, 0);
      await page.hover(selector, { position });
      assert.equal(after, await tooltip(page), selector);
    }
  },
  { hash: "#t=480" },
);

writeFileSync(scratch("pool.csv"), "name,happiness,count\nPebble,0,3\nGhost,5,0\nSnail,1,90\n");
dive("pool.html", "--board", "pool.csv", "-d", 1, "-n", 30, "--strategy", "idle");

pageTest(
  "a crowded cell names its creatures, and a species without points says why",
  "pool.html",
  async (page) => {
    await page.hover("#map");
    assert.match(
      await tooltip(page),
      /Snail #\d+ happiness 1[^]*Snorkeler 0 [^]*and 26 more snorkelers/,
    );
    assert.deepEqual(
      (await speciesRows(page)).map((row) => Object.values(row).join(" ")),
      ["Ghost 0 0 5 absent", "Snail 90 90 1 52.5", "Pebble 3 3 0 worthless"],
    );
  },
);

const manyNames = Array.from({ length: 800 }, (_, index) => `Kind ${index}`);
const manyRows = manyNames.map((name, index) => {
  const happiness = 1 + (index % 5);
  const dangerous = index % 13 === 0;
  const moves = index % 2 === 0;
  return `${name},${happiness},${dangerous},${moves},1,2`;
});
writeFileSync(
  scratch("many.csv"),
  ["name,happiness,dangerous,moves,min_count,max_count", ...manyRows].join("\n"),
);
const many = dive("many.html", "--board", "many.csv", "-d", 30, "-n", 20, "--strategy", "sweep");

pageTest(
  "800 species come a page at a time, and can be searched, filtered and sorted",
  "many.html",
  async (page) => {
    assert.ok(statSync(scratch("many.html")).size < 2e6);
    await checkLastFrame(page, many);
    const first = await page.textContent("#legend th >> nth=0");
    await page.locator("#legend-box").evaluate((box) => (box.scrollTop = box.scrollHeight));
    await page.click("#legend-pager [aria-label='Next page']");
    assert.match(await page.textContent("#legend-pager"), /31–60 of 800/);
    assert.notEqual(await page.textContent("#legend th >> nth=0"), first);
    assert.equal(await page.locator("#legend-box").evaluate((box) => box.scrollTop), 0);

    await page.click("#orders >> text=Points");
    const points = (await speciesRows(page)).map((row) => toNumber(row.points));
    assert.deepEqual(
      points,
      points.toSorted((a, b) => b - a),
    );

    await page.click("#orders >> text=Name");
    await page.keyboard.press("/");
    await page.keyboard.type("KIND 77");
    const found = manyNames.filter((name) => name.includes("77"));
    assert.deepEqual(
      (await speciesRows(page)).map(({ name }) => name),
      found,
    );
    assert.deepEqual(await page.locator("#seen tbody th").allTextContents(), found.slice(0, 15));
    assert.equal(
      await page.textContent("#legend-title"),
      "Species",
      "the N that was typed in the search box must not select a snorkeler",
    );

    await page.fill("#search", "");
    await page.selectOption("#filter", "Unseen");
    assert.deepEqual(
      new Set((await speciesRows(page)).map(({ points }) => points)),
      new Set(["unseen"]),
    );
  },
);

dive("crowd.html", "--board", "menagerie", "-d", 12, "-n", 32);

/**
 * Returns a snapshot of everything that the user can set: the controls' values, the page's text,
 * and the map's tooltips at two points. The tooltips reveal the map's zoom and centre.
 */
async function snapshot(page) {
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  const tooltips = [];
  for (const fraction of [0.2, 0.7]) {
    await page.mouse.move(x + fraction * width, y + fraction * height);
    tooltips.push(await tooltip(page));
  }
  const controls = await page.$$eval("main :is(input, select)", (inputs) =>
    inputs.map((input) => (input.type === "checkbox" ? input.checked : input.value)),
  );
  return { tooltips, controls, text: await page.innerText("main") };
}

pageTest(
  "a link brings back all of the view, and an empty address the first one",
  "crowd.html",
  async (page) => {
    const first = await snapshot(page);
    /** Checks that the page's link shows the same view in a new tab. */
    const checkLink = async () => {
      await page.click("#copy-link");
      await page.evaluate(() => scrollTo(0, 0));
      const expected = await snapshot(page);
      const tab = await newTab(page);
      assert.deepEqual(await snapshot(tab), expected, page.url());
      await tab.close();
    };

    await page.fill("#scrub", "200");
    await page.selectOption("#speed", "4");
    for (const layer of ["Trails", "Explored"]) {
      await page.uncheck(`#layers >> text=${layer}`);
    }
    await page.fill("#search", "e a");
    await page.selectOption("#filter", "Seen");
    await page.dblclick("#orders >> text=Points");
    for (const pager of ["legend-pager", "letters-pager", "seen-rows", "seen-columns"]) {
      await page.click(`#${pager} [aria-label='Next page']`);
    }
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
    assert.deepEqual(await snapshot(page), first);
  },
);

dive("giants.html", "--board", GIANTS, "-d", 8, "-n", 40, "--set", "return_margin=20");
// Each parameter that is set adds a label to the page's header, which makes the header tall.
const parameters = [
  "optimism",
  "altruism",
  "fixed_weight",
  "report_weight",
  "claim_softness",
  "elbow_room",
  "chase_spread",
  "shadow_gain",
  "unseen_risk",
  "rumour_risk",
  "slack_price",
  "rest_radius",
];
const setOptions = parameters.flatMap((name) => ["--set", `${name}=1.125`]);
dive("tuned.html", "--board", "menagerie", "-d", 12, "-n", 12, ...setOptions);

// This player waits on the boat, and crashes in minute 70.
writeFileSync(
  scratch("crasher.mjs"),
  `import { createInterface } from "node:readline";
const send = (message) => console.log(JSON.stringify(message));
let minute = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { type } = JSON.parse(line);
  if (type === "hello") {
    send({ type: "hello", protocol: 1 });
  } else if (type === "dive") {
    minute = 0;
    send({ type: "ready" });
  } else if (minute === 70) {
    console.error("a bug ${HOSTILE}");
    process.exit(3);
  } else {
    send({ type: "action", minute: minute++ });
  }
}
`,
);
const crasher = ["--no-time-limits", "--strategy", "exec:node crasher.mjs"];
assert.throws(() => dive("failed.html", "--board", BOARD, "-d", D, "-n", 2, ...crasher), {
  status: 1,
});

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

pageTest(
  "a small laptop shows the map, the score and the timeline together",
  "pod.html",
  async (page) => {
    for (const part of ["#map", "#score", "#play", "#timeline"]) {
      assert.ok(await isOnScreen(page, part), part);
    }
  },
  { viewport: { width: 1024, height: 768 } },
);

phoneTest("the replay", "random.html", async (page) => {
  assert.ok((await isOnScreen(page, "#play")) && (await isOnScreen(page, "#map")));
  await tap(page, "#to-end");
  await scrollTo(page, "#seen");
  await tap(page, "#seen td.hurt");
  assert.match(await tooltip(page), /lost [1-9]/);
  await scrollTo(page, "#timeline");
  const { width, height } = await page.locator("#timeline").boundingBox();
  const nearRescues = { x: width - TIMELINE_RIGHT_MARGIN - 2, y: height - RESCUES_LANE_OFFSET };
  await tap(page, "#timeline", { position: nearRescues });
  assert.match(await tooltip(page), /is rescued/);
});
