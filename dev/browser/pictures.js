// Makes the README's pictures.

import { join } from "node:path";
import { ROOT, isnork, launch, open } from "./harness.js";

const SCREEN = { viewport: { width: 1320, height: 750 }, deviceScaleFactor: 1.5 };

isnork("dive", "--board", "reef", "-d", 25, "-n", 16, "--seed", 3, "--replay", "dive.html");
isnork("tournament", "--board", "reef,kraken,treasure,menagerie", "-d", "25,45", "-r", "3,6", "-n", "4,10", "--strategy", "pod,sweep", "--seeds", 10, "--out", "tournament");
isnork("tune", "--strategy", "sweep", "--board", "kraken", "--out", "tuning");

const browser = await launch();
try {
  const replay = await open(browser, "dive.html", { ...SCREEN, colorScheme: "dark", hash: "#t=50" });
  await replay.page.screenshot({ path: join(ROOT, "docs/images/replay.png") });
  const tuning = await open(browser, "tuning/report.html", SCREEN);
  await tuning.page.locator("#curves").screenshot({ path: join(ROOT, "docs/images/curves.png") });
  const report = await open(browser, "tournament/report.html", SCREEN);
  const { y, height } = await report.page.locator("#duels").boundingBox();
  const clip = { x: 0, y: 0, width: SCREEN.viewport.width, height: y + height + 12 };
  await report.page.screenshot({ path: join(ROOT, "docs/images/report.png"), fullPage: true, clip });
} finally {
  await browser.close();
}
