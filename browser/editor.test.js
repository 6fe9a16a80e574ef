import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { BOARD, HOSTILE, numberIn, pageTest, phoneTest, picture } from "./checks.js";
import { isnork, scratch } from "./harness.js";

const AWKWARD = `"Ray's" \\ é 🐟 [[species]] #`;

isnork("board", "edit", BOARD, "--out", "editor.html", "--no-open");
isnork("board", "edit", "--out", "empty.html", "--no-open");

const field = (page, row, label) => page.locator("#rows .row").nth(row).locator(`[aria-label="${label}"]`);
const speciesOf = (file) => JSON.parse(isnork("board", "show", file, "--json")).species;

async function save(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(scratch(download.suggestedFilename()));
  return download.suggestedFilename();
}

pageTest("an untouched board is saved as it was", "editor.html", async (page) => {
  assert.equal(await field(page, 0, "Name").inputValue(), HOSTILE);
  await field(page, 1, "Remove").click();
  await page.click("#undo");
  assert.equal(await save(page), "cove.toml");
  assert.deepEqual(speciesOf("cove.toml"), speciesOf(BOARD));
});

pageTest("isnork reads what was added, changed and removed, and agrees on the ceiling", "editor.html", async (page) => {
  const before = await picture(page, "#preview");
  await field(page, 1, "Remove").click();
  await field(page, 1, "Happiness").fill(" 009 ");
  await page.click("#add");
  await page.keyboard.type(AWKWARD);
  await field(page, 2, "Fewest").fill("2");
  await field(page, 2, "Most").fill("2");
  await field(page, 2, "Moves").check();
  await page.fill("#n", "3");
  await page.fill("#file-name", "mine");
  assert.notEqual(await picture(page, "#preview"), before);

  const file = await save(page);
  const figures = speciesOf(file).map((one) => [one.name, one.happiness, one.dangerous, one.moves, one.min_count, one.max_count]);
  assert.deepEqual(figures, [[HOSTILE, 90, true, true, 6, 6], ["Clam", 9, false, false, 25, 25], [AWKWARD, 10, false, true, 2, 2]]);
  const { ceiling } = JSON.parse(isnork("dive", "--board", file, "-n", 3, "--strategy", "random", "--json"));
  assert.equal(await numberIn(page, "#ceiling"), ceiling);
  isnork("board", "convert", file, "mine.xml");
  assert.deepEqual(speciesOf("mine.xml"), speciesOf(file));
});

pageTest("a mistake is named as it is typed, and stops the saving", "editor.html", async (page) => {
  const mistakes = [
    ["Name", "  ", /Give it a name/],
    ["Name", "a\u0007", /control character/],
    ["Happiness", "1.5", /whole number/],
    ["Happiness", "-1", /whole number/],
    ["Happiness", "1000000001", /to 1,000,000,000/],
    ["Fewest", "", /whole number/],
    ["Fewest", "26", /less than the fewest/],
    ["Most", "99999", /more than 100,000 creatures/],
  ];
  for (const [label, text, message] of mistakes) {
    const input = field(page, 2, label);
    const sound = await input.inputValue();
    await input.fill(text);
    assert.match(await page.textContent("#rows .row >> nth=2"), message);
    assert.ok(await page.isDisabled("#save"), text);
    await input.fill(sound);
    assert.ok(await page.isEnabled("#save"));
  }
  await field(page, 2, "Name").fill("Turtle");
  assert.match(await page.textContent("#rows .row >> nth=2"), /An earlier species has this name/);
  assert.ok(await page.isEnabled("#save"));
});

pageTest("a board can start from nothing", "empty.html", async (page) => {
  assert.ok(await page.isDisabled("#save"));
  await page.click("#add");
  await field(page, 0, "Fewest").fill("0");
  // Ten snorkelers, happiness 10, and 0, 1, 2 or 3 individuals.
  assert.equal(await numberIn(page, "#ceiling"), (100 * (0 + 1 + 1.5 + 1.75)) / 4);
  assert.equal(await page.textContent("#ceiling-range"), "from 0 to 175");
  assert.equal(speciesOf(await save(page)).length, 1);
});

writeFileSync(scratch("long.csv"), `name,happiness,dangerous,moves,count\n${Array.from({ length: 60 }, (_, index) => `Kind ${index},1,false,true,2\n`).join("")}`);
isnork("board", "edit", "long.csv", "--out", "long.html", "--no-open");

pageTest("a mistake on another page of a long board can be found", "long.html", async (page) => {
  await field(page, 3, "Most").fill("x");
  await page.click("#add");
  assert.match(await page.textContent("#pager"), /51–61 of 61/);
  await page.click("#status button");
  await page.keyboard.type("5");
  const species = speciesOf(await save(page));
  assert.deepEqual([species.length, species[3].max_count], [61, 5]);
});

phoneTest("the editor", "editor.html");
