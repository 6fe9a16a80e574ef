// Tests that the board editor keeps unsaved drafts and backups in the browser, across tabs and
// across releases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BOARD, newTab, pageTest } from "./checks.js";
import { field, save, table } from "./editing.js";
import { isnork, scratch } from "./harness.js";

isnork("board", "edit", BOARD, "--out", "editor.html", "--no-open");

/** Locates the input for the turtle's happiness, which these tests edit to tell drafts apart. */
const turtleHappiness = (page) => field(page, 1, "Happiness");
const listedDrafts = (page) => page.locator("#other-drafts li");
const listedBackups = (page) => page.locator("#backups li");

/** Waits until the page lists `count` drafts. A tab learns of other tabs' changes after a delay. */
function waitForListedDrafts(page, count) {
  const hasCount = (expected) => document.querySelectorAll("#other-drafts li").length === expected;
  return page.waitForFunction(hasCount, count, { polling: 50 });
}

/** Returns the turtle's happiness in every draft that the browser has stored, in sorted order. */
async function storedTurtles(page) {
  const entries = await page.evaluate(() => Object.entries(localStorage));
  const drafts = entries.filter(([key]) => key.startsWith("isnork draft"));
  return drafts.map(([, json]) => JSON.parse(json).drafts[1].happiness).sort();
}

/** Returns the turtle's happiness in the board that a new tab opens with. */
async function turtleInNewTab(page) {
  const tab = await newTab(page);
  return turtleHappiness(tab).inputValue();
}

/** Makes every later write to the browser's storage fail, as if the storage were full. */
function simulateFullStorage(page) {
  return page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
}

/** Presses Save with downloads disabled. To the page, this looks like a cancelled download. */
async function saveWithoutDownload(page) {
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = () => {};
  });
  await page.click("#save");
}

pageTest(
  "an unsaved draft outlives its tab, and the board that it began from",
  "editor.html",
  async (page) => {
    isnork("board", "edit", BOARD, "--out", "reused.html", "--no-open");
    const first = await newTab(page, "reused.html");
    await field(first, 1, "Max count").fill("half typed");
    const draft = await table(first);
    await first.close();
    assert.deepEqual(await table(await newTab(page, "reused.html")), draft);

    isnork("board", "edit", "reef", "--out", "reused.html", "--no-open");
    const other = await newTab(page, "reused.html");
    assert.notDeepEqual(await table(other), draft);
    await other.click("#other-drafts li:has-text('draft of cove') >> text=Open");
    assert.deepEqual(await table(other), draft);

    await other.click("#add");
    await other.click("#revert");
    await other.close();
    const last = await newTab(page, "reused.html");
    assert.match(await last.textContent("#other-drafts"), /draft of cove, with 4 species/);
  },
);

pageTest("the editor says so if the browser will not keep a draft", "editor.html", async (page) => {
  await simulateFullStorage(page);
  await page.click("#add");
  assert.match(await page.textContent("#status"), /will not keep them/);
});

pageTest("two tabs of one board keep a draft each", "editor.html", async (page) => {
  const first = await newTab(page);
  const second = await newTab(page);
  await turtleHappiness(first).fill("5");
  // While the user types, the second tab's draft is briefly identical to the first tab's.
  for (const typed of ["5", "50"]) {
    await turtleHappiness(second).fill(typed);
  }
  await first.reload();
  assert.equal(await turtleHappiness(first).inputValue(), "5");
  await waitForListedDrafts(first, 1);
  for (const tab of [first, second]) {
    await tab.close();
  }

  const later = await newTab(page);
  assert.equal(await turtleHappiness(later).inputValue(), "50");
  await listedDrafts(later).getByText("Open").click();
  assert.equal(await turtleHappiness(later).inputValue(), "5");
  assert.deepEqual(await storedTurtles(later), ["5", "50"]);
});

pageTest("a Save in one tab leaves another tab's draft", "editor.html", async (page) => {
  const other = await newTab(page);
  await turtleHappiness(other).fill("5");
  await other.close();
  await save(page);
  await turtleHappiness(page).fill("6");
  await save(page);
  assert.equal(await turtleInNewTab(page), "5");
});

pageTest("a tab keeps its draft when another tab continues it", "editor.html", async (page) => {
  const first = await newTab(page);
  await turtleHappiness(first).fill("5");
  await waitForListedDrafts(page, 1);
  const second = await newTab(page);
  assert.equal(await turtleHappiness(second).inputValue(), "5");
  await turtleHappiness(second).fill("6");
  await save(second);
  await waitForListedDrafts(second, 1);
  for (const tab of [first, second]) {
    await tab.close();
  }
  assert.equal(await turtleInNewTab(page), "5");
});

pageTest("a draft that is saved in one tab is saved in all", "editor.html", async (page) => {
  await turtleHappiness(page).fill("5");
  const other = await newTab(page);
  assert.equal(await turtleHappiness(other).inputValue(), "5");
  await save(other);
  const isShownAsSaved = () => !document.getElementById("status").textContent.includes("unsaved");
  await page.waitForFunction(isShownAsSaved, null, { polling: 50 });
  assert.deepEqual(await storedTurtles(page), []);
});

pageTest(
  "a draft that is brought back and saved is listed no more",
  "editor.html",
  async (page) => {
    const waysBack = [
      () => listedDrafts(page).getByText("Open").click(),
      () => page.click("#undo"),
    ];
    for (const [index, bringBack] of waysBack.entries()) {
      await turtleHappiness(page).fill(String(index));
      await page.click("#revert");
      assert.equal(await listedDrafts(page).count(), 1);
      await bringBack();
      await page.click("#add");
      await save(page);
      assert.equal(await listedDrafts(page).count(), 0);
      assert.deepEqual(await storedTurtles(page), []);
    }
  },
);

pageTest(
  "a draft whose opening is undone is listed again, until it is discarded",
  "editor.html",
  async (page) => {
    await turtleHappiness(page).fill("5");
    await page.click("#revert");
    await listedDrafts(page).getByText("Open").click();
    await page.click("#notice >> text=Undo");
    assert.doesNotMatch(await page.textContent("#status"), /unsaved/);
    await turtleHappiness(page).fill("6");
    assert.deepEqual(await storedTurtles(page), ["5", "6"]);
    page.once("dialog", (dialog) => dialog.accept());
    await listedDrafts(page).getByText("Discard").click();
    await waitForListedDrafts(page, 0);
    assert.deepEqual(await storedTurtles(page), ["6"]);
  },
);

/** Gives the turtle each happiness in turn, as separate edits. */
async function editTurtle(page, ...values) {
  for (const value of values) {
    await turtleHappiness(page).fill(value);
    await turtleHappiness(page).blur();
  }
}

/** Presses each button in turn, and returns the turtle's happiness after each press. */
async function turtlesAfter(page, ...buttons) {
  const turtles = [];
  for (const button of buttons) {
    await page.click(button);
    turtles.push(await turtleHappiness(page).inputValue());
  }
  return turtles;
}

pageTest("a draft that Start over has listed keeps its history", "editor.html", async (page) => {
  const original = await turtleHappiness(page).inputValue();
  await editTurtle(page, "5", "6", "7");
  await page.click("#undo");
  await page.click("#revert");
  await page.reload();

  await listedDrafts(page).getByText("Open").click();
  assert.equal(await turtleHappiness(page).inputValue(), "6");
  const turtles = await turtlesAfter(page, "#redo", "#undo", "#undo", "#undo");
  assert.deepEqual(turtles, ["7", "6", "5", original]);
  assert.doesNotMatch(await page.textContent("#status"), /unsaved/);
});

pageTest(
  "another tab's draft keeps its history, and undoing past its opening loses neither draft",
  "editor.html",
  async (page) => {
    const original = await turtleHappiness(page).inputValue();
    const other = await newTab(page);
    await editTurtle(other, "5", "6");
    await other.close();
    await editTurtle(page, "8", "9");
    await waitForListedDrafts(page, 1);

    await listedDrafts(page).getByText("Open").click();
    assert.deepEqual(await turtlesAfter(page, "#undo", "#undo", "#undo"), ["5", original, "9"]);
    assert.deepEqual(await storedTurtles(page), ["6", "9"]);

    // Each draft still has its own history, however often the two change places.
    for (const expected of [["5", "6"], ["8", "9"], ["5", "6"]]) {
      await listedDrafts(page).getByText("Open").click();
      assert.deepEqual(await turtlesAfter(page, "#undo", "#redo"), expected);
    }
    assert.deepEqual(await storedTurtles(page), ["6", "9"]);
  },
);

pageTest(
  "a board whose download is cancelled can be recovered in a later tab",
  "editor.html",
  async (page) => {
    const first = await newTab(page);
    await turtleHappiness(first).fill("5");
    const board = await table(first);
    await saveWithoutDownload(first);
    assert.match(
      await first.textContent("#status"),
      /^Asked the browser to download cove\.toml\..*the backup below/,
    );
    await first.close();

    const later = await newTab(page);
    await listedBackups(later).getByText("Open").click();
    assert.deepEqual(await table(later), board);
    assert.match(
      readFileSync(scratch(await save(later)), "utf8"),
      /name = "Turtle"\nhappiness = 5\n/,
    );
    assert.equal(await listedBackups(later).count(), 1);

    later.once("dialog", (dialog) => dialog.accept());
    await listedBackups(later).getByText("Discard").click();
    assert.equal(await listedBackups(later).count(), 0);
    assert.match(await later.textContent("#status"), /no backup/);
  },
);

pageTest("each file name keeps its three latest backups", "editor.html", async (page) => {
  const saves = [
    ["bay", "1"],
    ["cove", "2"],
    ["cove", "3"],
    ["cove", "4"],
    ["cove", "5"],
  ];
  for (const [name, happiness] of saves) {
    await page.fill("#file-name", name);
    await turtleHappiness(page).fill(happiness);
    await saveWithoutDownload(page);
  }

  const recovered = [];
  for (const backup of await listedBackups(page).all()) {
    await backup.getByText("Open").click();
    const name = await page.inputValue("#file-name");
    const happiness = await turtleHappiness(page).inputValue();
    recovered.push(`${name} ${happiness}`);
  }
  assert.deepEqual(recovered, ["cove 5", "cove 4", "cove 3", "bay 1"]);
});

pageTest(
  "a draft outlives its Save if the browser has no room for a backup",
  "editor.html",
  async (page) => {
    const first = await newTab(page);
    await turtleHappiness(first).fill("5");
    await simulateFullStorage(first);
    await saveWithoutDownload(first);
    assert.match(await first.textContent("#status"), /no backup/);
    await first.close();
    assert.equal(await turtleInNewTab(page), "5");
  },
);

/**
 * What a released editor put in `localStorage` and `sessionStorage` while it edited `BOARD`. The
 * file stands for users' stored work, so never regenerate it.
 *
 * The other properties are the tables that the released editor showed. `own` is the tab's draft,
 * and `redone` is that draft after one Redo. `shelved` is an earlier draft of the same board, and
 * `otherBoard` is a draft of another board.
 */
const released = JSON.parse(readFileSync(new URL("released-drafts.json", import.meta.url), "utf8"));

for (const storage of ["localStorage", "sessionStorage"]) {
  pageTest(
    `a draft in the released editor's ${storage} opens whole, with its history`,
    "editor.html",
    async (page) => {
      await page.evaluate(
        ([name, items]) => Object.assign(window[name], items),
        [storage, released[storage]],
      );
      await page.reload();
      assert.deepEqual(await table(page), released.own);
      assert.equal(await page.inputValue("#file-name"), "my cove");

      await page.click("#redo");
      assert.deepEqual(await table(page), released.redone);
      for (let change = 0; change < 4; change++) {
        await page.click("#undo");
      }
      assert.deepEqual(await table(page), released.shelved);
    },
  );
}

pageTest(
  "the released editor's other drafts open whole, and end when they are saved",
  "editor.html",
  async (page) => {
    await page.evaluate((items) => Object.assign(localStorage, items), released.localStorage);
    await page.reload();
    await save(page);

    const expectedTables = { cove: released.shelved, kraken: released.otherBoard };
    for (const [name, expected] of Object.entries(expectedTables)) {
      await listedDrafts(page)
        .filter({ hasText: `draft of ${name},` })
        .getByText("Open")
        .click();
      assert.deepEqual(await table(page), expected);
      await save(page);
    }
    assert.deepEqual(await storedTurtles(page), []);
  },
);
