// Tests editing, undoing, opening and saving in the board editor. drafts.test.js tests what the
// editor stores in the browser.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import {
  BOARD,
  HOSTILE,
  isOnScreen,
  layoutTest,
  numberIn,
  pageTest,
  phoneTest,
  picture,
  tap,
} from "./checks.js";
import { field, save, table } from "./editing.js";
import { download, isnork, scratch } from "./harness.js";

/** A name with characters that TOML must escape, or that look like TOML's own syntax. */
const AWKWARD = `"Ray's" \\ é 🐟 [[species]] #`;

isnork("board", "edit", BOARD, "--out", "editor.html", "--no-open");
isnork("board", "edit", "--out", "empty.html", "--no-open");

/** Returns the species that isnork reads from a board file. */
function speciesOf(file) {
  return JSON.parse(isnork("board", "show", file, "--json")).species;
}

/** Opens a scratch file in the editor. If `text` is given, it is first written to the file. */
async function openFile(page, name, text) {
  if (text) {
    writeFileSync(scratch(name), text);
  }
  await page.setInputFiles("#file", scratch(name));
  // The editor clears the input when it has finished with the file.
  await page.waitForFunction(() => document.getElementById("file").value === "");
}

pageTest("an untouched board is saved as it was", "editor.html", async (page) => {
  assert.equal(await field(page, 0, "Name").inputValue(), HOSTILE);
  await field(page, 1, "Remove").click();
  await page.click("#undo");
  assert.equal(await save(page), "cove.toml");
  assert.deepEqual(speciesOf("cove.toml"), speciesOf(BOARD));

  // The editor writes the same text as isnork does.
  isnork("board", "convert", BOARD, "converted.toml");
  const saved = readFileSync(scratch("cove.toml"), "utf8");
  assert.equal(saved, readFileSync(scratch("converted.toml"), "utf8"));

  // isnork notices if the file is truncated.
  writeFileSync(scratch("cut.toml"), saved.slice(0, saved.lastIndexOf("[[species]]")));
  assert.throws(() => speciesOf("cut.toml"), /cut off/);
});

pageTest(
  "isnork reads what was added, changed and removed, and agrees on the ceiling",
  "editor.html",
  async (page) => {
    const before = await picture(page, "#preview");
    await field(page, 1, "Remove").click();
    await field(page, 1, "Happiness").fill(" 009 ");
    await page.click("#add");
    await page.keyboard.type(AWKWARD);
    await field(page, 2, "Min count").fill("2");
    await field(page, 2, "Max count").fill("2");
    await field(page, 2, "Moves").check();
    await page.press("#n", "Control+a");
    await page.keyboard.type("3");
    await page.fill("#file-name", "mine");
    assert.notEqual(await picture(page, "#preview"), before);

    const file = await save(page);
    const figures = speciesOf(file).map((species) => [
      species.name,
      species.happiness,
      species.dangerous,
      species.moves,
      species.min_count,
      species.max_count,
    ]);
    assert.deepEqual(figures, [
      [HOSTILE, 90, true, true, 6, 6],
      ["Clam", 9, false, false, 25, 25],
      [AWKWARD, 10, false, true, 2, 2],
    ]);
    const { ceiling } = JSON.parse(
      isnork("dive", "--board", file, "-n", 3, "--strategy", "random", "--json"),
    );
    assert.equal(await numberIn(page, "#ceiling"), ceiling);
    isnork("board", "convert", file, "mine.xml");
    assert.deepEqual(speciesOf("mine.xml"), speciesOf(file));

    await page.click("#revert");
    const original = await table(page);
    await openFile(page, file);
    assert.deepEqual(await table(page), [
      `${HOSTILE},90,6,6,true,true`,
      "Clam,9,25,25,false,false",
      `${AWKWARD},10,2,2,true,false`,
    ]);
    assert.equal(await page.inputValue("#file-name"), "mine");
    await page.click("#undo");
    assert.deepEqual(await table(page), original);
    assert.equal(await page.inputValue("#file-name"), "cove");
  },
);

pageTest(
  "a file that the editor cannot read is refused with the cause, and changes nothing",
  "editor.html",
  async (page) => {
    const before = await table(page);
    const eel = '[[species]]\nname = "Eel"\nhappiness = 4\n';
    const badFiles = [
      [`# An iSnork board, down to the line "# end".\n${eel}count = 2\n`, /cut off/],
      [`${eel}count = 2 to 5\n`, /line 4 is not written as/],
      [`${eel}happiness = 5\n`, /line 4 repeats/],
      [eel, /line 1 lacks/],
      [`format_version = 2\n${eel}count = 2\n`, /line 1 is not/],
      [Buffer.from(`${eel.replace("Eel", "É")}count = 2\n`, "latin1"), /UTF-8/],
    ];
    for (const [text, cause] of badFiles) {
      await openFile(page, "odd.toml", text);
      assert.match(await page.innerText("#open-problem"), cause);
    }
    assert.deepEqual(await table(page), before);

    // The editor accepts a byte order mark, CRLF line ends, odd spacing and comments.
    await openFile(
      page,
      "odd.toml",
      `\ufeff${eel}  count=[ 2,5 ] # rare\n`.replaceAll("\n", "\r\n"),
    );
    assert.deepEqual(await table(page), ["Eel,4,2,5,false,false"]);
  },
);

pageTest(
  "every change can be undone and redone, also after a reload",
  "editor.html",
  async (page) => {
    const states = [await table(page)];
    const changes = [
      async () => {
        await field(page, 1, "Happiness").selectText();
        await page.keyboard.type("123");
      },
      () => page.click("#add"),
      () => page.keyboard.type("Eel"),
      () => field(page, 0, "Moves").uncheck(),
      () => field(page, 2, "Remove").click(),
    ];
    for (const change of changes) {
      await change();
      states.push(await table(page));
    }

    await page.reload();
    for (const state of states.toReversed()) {
      assert.deepEqual(await table(page), state);
      await page.keyboard.press("Control+z");
    }
    // The two shortcuts for Redo take turns.
    for (const [step, state] of states.slice(1).entries()) {
      await page.keyboard.press(step % 2 === 1 ? "Control+y" : "Control+Shift+Z");
      assert.deepEqual(await table(page), state);
    }
  },
);

pageTest(
  "a double click removes one species, says so, and leaves the focus on the next",
  "editor.html",
  async (page) => {
    await field(page, 1, "Remove").dblclick();
    assert.equal((await table(page)).length, 2);
    assert.match(await page.textContent("#notice"), /Removed Turtle/);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    assert.deepEqual(await table(page), []);
    assert.equal(await page.evaluate(() => document.activeElement.id), "add");
  },
);

pageTest("Enter saves, under the name that the page reports", "editor.html", async (page) => {
  const names = [
    { typed: "boards/my:reef", written: "my_reef.toml" },
    { typed: " .récif  2.TOML", written: "récif 2.toml" },
  ];
  for (const { typed, written } of names) {
    await page.fill("#file-name", typed);
    assert.equal(await download(page, () => page.keyboard.press("Enter")), written);
    assert.ok(
      (await page.textContent("#status")).startsWith(`Asked the browser to download ${written}. `),
    );
  }
});

pageTest("a mistake is named as it is typed, and stops the saving", "editor.html", async (page) => {
  const mistakes = [
    ["Name", "  ", /Give the species a name/],
    ["Name", "a\u0007", /control character/],
    ["Happiness", "1.5", /whole number/],
    ["Happiness", "-1", /whole number/],
    ["Happiness", "1000000001", /to 1,000,000,000/],
    ["Min count", "", /whole number/],
    ["Min count", "26", /less than the min count/],
    ["Max count", "99999", /100,009 creatures, and the limit is 100,000/],
  ];
  for (const [label, text, message] of mistakes) {
    const input = field(page, 2, label);
    const validText = await input.inputValue();
    await input.fill(text);
    assert.match(await page.textContent("#rows .row >> nth=2"), message);
    assert.ok(await page.isDisabled("#save"), text);
    // The preview needs only a species' numbers, so a bad name does not affect it.
    const omission = label === "Name" ? "" : "These figures leave out Clam, which has a mistake.";
    assert.equal(await page.textContent("#left-out"), omission);

    await input.fill(validText);
    assert.ok(await page.isEnabled("#save"));
  }

  // A repeated name is only a warning.
  await field(page, 2, "Name").fill("Turtle");
  assert.match(await page.textContent("#rows .row >> nth=2"), /An earlier species has this name/);
  assert.ok(await page.isEnabled("#save"));

  // When there are too many creatures, only the species with the largest count is marked.
  await field(page, 0, "Max count").fill("100000");
  const markedInputs = page.locator("#rows .row:has([aria-invalid=true]) .name input");
  const markedNames = await markedInputs.evaluateAll((inputs) => inputs.map(({ value }) => value));
  assert.deepEqual(markedNames, [HOSTILE]);
});

pageTest("a board can start from nothing", "empty.html", async (page) => {
  assert.ok(await page.isDisabled("#save"));
  await page.click("#add");
  await field(page, 0, "Min count").fill("0");
  // There are ten snorkelers and the happiness is 10. The four possible counts, from 0 to 3, pay
  // 0, 1, 1.5 and 1.75 times the happiness.
  assert.equal(await numberIn(page, "#ceiling"), (100 * (0 + 1 + 1.5 + 1.75)) / 4);
  assert.equal(await page.textContent("#ceiling-range"), "from 0 to 175");
  assert.equal(speciesOf(await save(page)).length, 1);
});

const longRows = Array.from({ length: 60 }, (_, index) => `Kind ${index},1,false,true,2\n`);
writeFileSync(scratch("long.csv"), `name,happiness,dangerous,moves,count\n${longRows.join("")}`);
isnork("board", "edit", "long.csv", "--out", "long.html", "--no-open");

pageTest("a mistake on another page of a long board can be found", "long.html", async (page) => {
  await field(page, 3, "Max count").fill("x");
  await page.click("#add");
  assert.match(await page.textContent("#pager"), /51–61 of 61/);
  await page.click("#status button");
  await page.keyboard.type("5");
  const species = speciesOf(await save(page));
  assert.equal(species.length, 61);
  assert.equal(species[3].max_count, 5);
});

writeFileSync(scratch("krill.csv"), "name,happiness,count\nKrill,1000000000,100000\n");
isnork("board", "edit", "krill.csv", "--out", "krill.html", "--no-open");
layoutTest("an editor of the largest figures", "krill.html");

phoneTest("the editor", "long.html", async (page) => {
  const before = await table(page);
  await tap(page, "#rows .row:nth-child(20) button");
  for (const undo of ["#undo", "#notice button"]) {
    assert.ok(await isOnScreen(page, undo), undo);
  }
  await tap(page, "#notice button");
  assert.deepEqual(await table(page), before);
});
