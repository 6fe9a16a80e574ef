// Prints the size of a replay, and what it costs to play. Arguments go to `isnork dive`.

import { statSync } from "node:fs";
import { isnork, launch, open, scratch } from "./harness.js";

const SECONDS = 5;

isnork("dive", "--replay", "dive.html", ...process.argv.slice(2));
const browser = await launch();
try {
  const { page } = await open(browser, "dive.html", { hash: "#t=100" });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const creatures = await page.evaluate(() => JSON.parse(document.getElementById("data-recording").text).creatures.length);
  await page.click("#play");
  const before = await busySeconds();
  const frames = await page.evaluate(async (seconds) => {
    let count = 0;
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; count++) await new Promise(requestAnimationFrame);
    return count;
  }, SECONDS);
  const milliseconds = (1000 * ((await busySeconds()) - before)) / frames;
  const kilobytes = Math.round(statSync(scratch("dive.html")).size / 1000);
  console.log(`${creatures} creatures, ${kilobytes} kB, ${(frames / SECONDS).toFixed(0)} frames a second, ${milliseconds.toFixed(1)} ms of CPU a frame`);
} finally {
  await browser.close();
}
