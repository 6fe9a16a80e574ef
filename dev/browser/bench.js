// Prints the size of a replay, and what it costs to play. Arguments go to `isnork dive`.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isnork, launch, open, scratch } from "./harness.js";

const FRAMES = 120;

// npm starts this in dev/browser/ and isnork runs in a scratch folder, so files go by their full paths.
process.chdir(process.env.INIT_CWD ?? ".");
const options = process.argv.slice(2).map((option) => (option.includes(".") && existsSync(option) ? resolve(option) : option));
isnork("dive", "--replay", "dive.html", ...options);
const browser = await launch();
try {
  const { page } = await open(browser, "dive.html", { hash: "#t=100" });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const creatures = await page.evaluate(() => JSON.parse(document.getElementById("data-recording").text).creatures.length);
  const before = await busySeconds();
  // The page's clock gains a sixtieth of a second each frame, so a busy machine draws the same frames.
  const seconds = await page.evaluate(async (frames) => {
    const start = Date.now();
    let now = performance.now();
    performance.now = () => now;
    document.getElementById("play").click();
    for (let frame = 0; frame < frames; frame++, now += 1000 / 60) await new Promise(requestAnimationFrame);
    document.getElementById("play").click();
    return (Date.now() - start) / 1000;
  }, FRAMES);
  const milliseconds = (1000 * ((await busySeconds()) - before)) / FRAMES;
  const kilobytes = Math.round(statSync(scratch("dive.html")).size / 1000);
  console.log(`${creatures} creatures, ${kilobytes} kB, ${(FRAMES / seconds).toFixed(0)} frames a second, ${milliseconds.toFixed(1)} ms of CPU a frame`);
} finally {
  await browser.close();
}
