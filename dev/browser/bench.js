// Prints the size of a replay, and the CPU time that playing it takes. The script passes its
// arguments to `isnork dive`. It needs Chromium.

import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isnork, launch, open, scratch } from "./harness.js";

const FRAMES = 120;

/** Returns an argument that names a file as an absolute path, and any other argument unchanged. */
function absoluteIfFile(argument) {
  const isFile = argument.includes(".") && existsSync(argument);
  return isFile ? resolve(argument) : argument;
}

/** Returns the CPU time that the page's main thread has used so far, in seconds. */
async function cpuSeconds(session) {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration").value;
}

/**
 * Plays the replay for a number of frames, and returns the seconds that this took. Runs in the
 * page.
 */
async function playFrames(frameCount) {
  const start = Date.now();
  // The page's clock gains a sixtieth of a second in each frame, so that a busy machine draws the
  // same frames as an idle machine.
  let now = performance.now();
  performance.now = () => now;

  const playButton = document.getElementById("play");
  playButton.click();
  for (let frame = 0; frame < frameCount; frame++) {
    await new Promise(requestAnimationFrame);
    now += 1000 / 60;
  }
  playButton.click();
  return (Date.now() - start) / 1000;
}

// npm starts this script in dev/browser, and isnork runs in a scratch folder. Paths are therefore
// resolved from the folder in which the user ran npm.
process.chdir(process.env.INIT_CWD ?? ".");
isnork("dive", "--replay", "dive.html", ...process.argv.slice(2).map(absoluteIfFile));

const browser = await launch();
try {
  const { page } = await open(browser, "dive.html", { hash: "#t=100" });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const creatureCount = await page.evaluate(() => {
    const recording = JSON.parse(document.getElementById("data-recording").text);
    return recording.creatures.length;
  });

  const cpuBefore = await cpuSeconds(session);
  const elapsedSeconds = await page.evaluate(playFrames, FRAMES);
  const cpuAfter = await cpuSeconds(session);

  const figures = [
    `${creatureCount} creatures`,
    `${Math.round(statSync(scratch("dive.html")).size / 1000)} kB`,
    `${(FRAMES / elapsedSeconds).toFixed(0)} frames a second`,
    `${((1000 * (cpuAfter - cpuBefore)) / FRAMES).toFixed(1)} ms of CPU a frame`,
  ];
  console.log(figures.join(", "));
} finally {
  await browser.close();
}
