// Takes the screenshots in docs/images, which the README and the manual show.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, isnork, launch, open, scratch } from "./harness.js";

const SCREEN = { viewport: { width: 1320, height: 750 }, deviceScaleFactor: 1.5 };
const IMAGES = join(ROOT, "docs/images");

isnork("dive", "--board", "reef", "-d", 25, "-n", 16, "--seed", 3, "--replay", "dive.html");
const boards = ["--board", "reef,kraken,treasure,menagerie"];
const settings = ["-d", "25,45", "-r", "3,6", "-n", "4,10", "--seeds", 10];
isnork("tournament", ...boards, ...settings, "--strategy", "pod,sweep", "--out", "tournament");
isnork("tune", "--strategy", "sweep", "--board", "kraken", "--out", "tuning");

// The picture for docs/debugging.md shows the Python starter, with the line that the page adds.
const starter = readFileSync(join(ROOT, "players/starter.py"), "utf8");
const warning = 'print("danger at", *dangers)';
const talkative = starter.replace("        step = self.cheapest_step(", `        ${warning}\n$&`);
writeFileSync(scratch("my_player.py"), talkative);
const python = process.platform === "win32" ? "python" : "python3";
const player = ["--strategy", `exec:${python} my_player.py`];
isnork("dive", ...player, "-d", 20, "-n", 4, "--replay", "debugging.html");

const browser = await launch();
try {
  const replay = await open(browser, "dive.html", {
    ...SCREEN,
    colorScheme: "dark",
    hash: "#t=50",
  });
  await replay.page.screenshot({ path: join(IMAGES, "replay.png") });

  const debugging = await open(browser, "debugging.html", {
    ...SCREEN,
    hash: "#t=92&snorkeler=2&unseen=yes",
  });
  await debugging.page.screenshot({ path: join(IMAGES, "debugging.png") });

  const tuning = await open(browser, "tuning/report.html", SCREEN);
  await tuning.page.locator("#curves").screenshot({ path: join(IMAGES, "curves.png") });

  // This picture shows the report from its top to just below the section #duels.
  const report = await open(browser, "tournament/report.html", SCREEN);
  const { y, height } = await report.page.locator("#duels").boundingBox();
  const clip = { x: 0, y: 0, width: SCREEN.viewport.width, height: y + height + 12 };
  await report.page.screenshot({ path: join(IMAGES, "report.png"), fullPage: true, clip });
} finally {
  await browser.close();
}
