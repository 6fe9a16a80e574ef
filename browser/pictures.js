// Makes the README's two pictures.

import { join } from "node:path";
import { ROOT, isnork, launch, open } from "./harness.js";

const SCREEN = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5 };

isnork("dive", "--board", "reef", "-d", 20, "-n", 12, "--seed", 3, "--replay", "dive.html");
isnork("tournament", "--board", "reef,kraken,treasure,menagerie", "-d", "20,30,40", "-r", "3,6", "-n", "4,10,20", "--strategy", "pod,sweep", "--seeds", 10, "--out", "tournament");

const browser = await launch();
try {
  const replay = await open(browser, "dive.html", { ...SCREEN, colorScheme: "dark", hash: "#t=50" });
  await replay.page.screenshot({ path: join(ROOT, "docs/images/replay.png") });
  const report = await open(browser, "tournament/report.html", SCREEN);
  await report.page.screenshot({ path: join(ROOT, "docs/images/report.png") });
} finally {
  await browser.close();
}
