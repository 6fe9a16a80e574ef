import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BOARD, newTab, pageTest } from "./checks.js";
import { field, save, table } from "./editing.js";
import { isnork, scratch } from "./harness.js";

isnork("board", "edit", BOARD, "--out", "editor.html", "--no-open");

const turtle = (page) => field(page, 1, "Happiness");
const listed = (page) => page.locator("#other-drafts li");

/** Waits for the other tabs' news, which comes a little late. */
function expectListed(page, count) {
  return page.waitForFunction((expected) => document.querySelectorAll("#other-drafts li").length === expected, count, { polling: 50 });
}

/** The turtle's happiness in every draft that the browser holds. */
async function storedTurtles(page) {
  const drafts = await page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith("isnork draft")));
  return drafts.map(([, text]) => JSON.parse(text).drafts[1].happiness).sort();
}

pageTest("an unsaved draft outlives its tab, and the board that it began from", "editor.html", async (page) => {
  isnork("board", "edit", BOARD, "--out", "reused.html", "--no-open");
  const first = await newTab(page, "reused.html");
  await field(first, 1, "Most").fill("half typed");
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
  assert.match(await (await newTab(page, "reused.html")).textContent("#other-drafts"), /draft of cove, with 4 species/);
});

pageTest("the editor says so if the browser will not keep a draft", "editor.html", async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.click("#add");
  assert.match(await page.textContent("#status"), /will not keep them/);
});

pageTest("two tabs of one board keep a draft each", "editor.html", async (page) => {
  const [one, two] = [await newTab(page), await newTab(page)];
  await turtle(one).fill("5");
  // On its way it is the same as the other.
  for (const typed of ["5", "50"]) await turtle(two).fill(typed);
  await one.reload();
  assert.equal(await turtle(one).inputValue(), "5");
  await expectListed(one, 1);
  for (const tab of [one, two]) await tab.close();

  const later = await newTab(page);
  assert.equal(await turtle(later).inputValue(), "50");
  await listed(later).getByText("Open").click();
  assert.equal(await turtle(later).inputValue(), "5");
  assert.deepEqual(await storedTurtles(later), ["5", "50"]);
});

pageTest("a Save in one tab leaves another tab's draft", "editor.html", async (page) => {
  const other = await newTab(page);
  await turtle(other).fill("5");
  await other.close();
  await save(page);
  await turtle(page).fill("6");
  await save(page);
  assert.equal(await turtle(await newTab(page)).inputValue(), "5");
});

pageTest("a tab keeps its draft when another tab continues it", "editor.html", async (page) => {
  const first = await newTab(page);
  await turtle(first).fill("5");
  await expectListed(page, 1);
  const second = await newTab(page);
  assert.equal(await turtle(second).inputValue(), "5");
  await turtle(second).fill("6");
  await save(second);
  await expectListed(second, 1);
  for (const tab of [first, second]) await tab.close();
  assert.equal(await turtle(await newTab(page)).inputValue(), "5");
});

pageTest("a draft that is saved in one tab is saved in all", "editor.html", async (page) => {
  await turtle(page).fill("5");
  const other = await newTab(page);
  assert.equal(await turtle(other).inputValue(), "5");
  await save(other);
  await page.waitForFunction(() => !document.getElementById("status").textContent.includes("unsaved"), null, { polling: 50 });
  assert.deepEqual(await storedTurtles(page), []);
});

pageTest("a draft that is brought back and saved is listed no more", "editor.html", async (page) => {
  const ways = [() => listed(page).getByText("Open").click(), () => page.click("#undo")];
  for (const [index, bringBack] of ways.entries()) {
    await turtle(page).fill(String(index));
    await page.click("#revert");
    assert.equal(await listed(page).count(), 1);
    await bringBack();
    await page.click("#add");
    await save(page);
    assert.equal(await listed(page).count(), 0);
    assert.deepEqual(await storedTurtles(page), []);
  }
});

pageTest("a draft whose opening is undone is listed again, until it is discarded", "editor.html", async (page) => {
  await turtle(page).fill("5");
  await page.click("#revert");
  await listed(page).getByText("Open").click();
  await page.click("#undo");
  assert.doesNotMatch(await page.textContent("#status"), /unsaved/);
  await turtle(page).fill("6");
  assert.deepEqual(await storedTurtles(page), ["5", "6"]);
  page.once("dialog", (dialog) => dialog.accept());
  await listed(page).getByText("Discard").click();
  await expectListed(page, 0);
  assert.deepEqual(await storedTurtles(page), ["6"]);
});

const backups = (page) => page.locator("#backups li");

/** Presses Save in a browser that drops the download, which is all that a page sees of a cancelled one. */
async function saveInVain(page) {
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = () => {};
  });
  await page.click("#save");
}

pageTest("a board whose download is cancelled can be recovered in a later tab", "editor.html", async (page) => {
  const first = await newTab(page);
  await turtle(first).fill("5");
  const board = await table(first);
  await saveInVain(first);
  assert.match(await first.textContent("#status"), /^Asked the browser to download cove\.toml\..*the backup below/);
  await first.close();

  const later = await newTab(page);
  await backups(later).getByText("Open").click();
  assert.deepEqual(await table(later), board);
  assert.match(readFileSync(scratch(await save(later)), "utf8"), /name = "Turtle"\nhappiness = 5\n/);
  assert.equal(await backups(later).count(), 1);

  later.once("dialog", (dialog) => dialog.accept());
  await backups(later).getByText("Discard").click();
  assert.equal(await backups(later).count(), 0);
  assert.match(await later.textContent("#status"), /no backup/);
});

pageTest("each file name keeps its three latest backups", "editor.html", async (page) => {
  for (const [name, happiness] of [["bay", "1"], ["cove", "2"], ["cove", "3"], ["cove", "4"], ["cove", "5"]]) {
    await page.fill("#file-name", name);
    await turtle(page).fill(happiness);
    await saveInVain(page);
  }
  const recovered = [];
  for (const backup of await backups(page).all()) {
    await backup.getByText("Open").click();
    recovered.push(`${await page.inputValue("#file-name")} ${await turtle(page).inputValue()}`);
  }
  assert.deepEqual(recovered, ["cove 5", "cove 4", "cove 3", "bay 1"]);
});

pageTest("a draft outlives its Save if the browser has no room for a backup", "editor.html", async (page) => {
  const first = await newTab(page);
  await turtle(first).fill("5");
  await first.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await saveInVain(first);
  assert.match(await first.textContent("#status"), /no backup/);
  await first.close();
  assert.equal(await turtle(await newTab(page)).inputValue(), "5");
});

/** What the released editor stored for `BOARD`, and the tables that it showed. Never regenerate it. */
const released = JSON.parse(readFileSync(new URL("released-drafts.json", import.meta.url), "utf8"));

for (const storage of ["localStorage", "sessionStorage"]) {
  pageTest(`a draft in the released editor's ${storage} opens whole, with its history`, "editor.html", async (page) => {
    await page.evaluate(([name, items]) => Object.assign(window[name], items), [storage, released[storage]]);
    await page.reload();
    assert.deepEqual([await table(page), await page.inputValue("#file-name")], [released.own, "my cove"]);
    await page.click("#redo");
    assert.deepEqual(await table(page), released.redone);
    for (let change = 0; change < 4; change++) await page.click("#undo");
    assert.deepEqual(await table(page), released.shelved);
  });
}

pageTest("the released editor's other drafts open whole, and end when they are saved", "editor.html", async (page) => {
  await page.evaluate((items) => Object.assign(localStorage, items), released.localStorage);
  await page.reload();
  await save(page);
  for (const [name, expected] of [["cove", released.shelved], ["kraken", released.otherBoard]]) {
    await listed(page).filter({ hasText: `draft of ${name},` }).getByText("Open").click();
    assert.deepEqual(await table(page), expected);
    await save(page);
  }
  assert.deepEqual(await storedTurtles(page), []);
});
