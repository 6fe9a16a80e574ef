// Runs isnork in a scratch folder, and opens the pages that it writes in a headless browser.
//
// These environment variables change what the tests use:
//
//   PAGES_BROWSER       "chromium" (the default) or "firefox"
//   ISNORK              the isnork program, in place of target/release/isnork
//   CHROMIUM, FIREFOX   the browser's program, in place of the one on the PATH

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** The ending of a program's file name. */
const EXE = process.platform === "win32" ? ".exe" : "";

/** The root folder of the repository. */
export const ROOT = resolve(import.meta.dirname, "../..");
export const ISNORK = resolve(process.env.ISNORK ?? join(ROOT, `target/release/isnork${EXE}`));
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

/** How long a test waits for a page before it fails. The machine may be very busy. */
const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const IS_FIREFOX = process.env.PAGES_BROWSER === "firefox";

const scratchFolder = mkdtempSync(join(tmpdir(), "isnork-pages-"));
process.on("exit", () => rmSync(scratchFolder, { recursive: true, force: true }));

/** Returns the path of a file in the scratch folder, which is deleted when the process exits. */
export function scratch(name = "") {
  return join(scratchFolder, name);
}

/** Runs isnork in the scratch folder and returns its output. It throws if the command fails. */
export function isnork(...args) {
  return execFileSync(ISNORK, args.map(String), {
    cwd: scratchFolder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: MAX_OUTPUT_BYTES,
  });
}

/**
 * Returns the path in an environment variable, or else the first of `names` that is on the PATH.
 */
function findProgram(variable, names) {
  if (process.env[variable]) {
    return process.env[variable];
  }
  const folders = (process.env.PATH ?? "").split(delimiter);
  for (const name of names) {
    const found = folders.map((folder) => join(folder, name + EXE)).find(existsSync);
    if (found) {
      return found;
    }
  }
  throw new Error(`no ${names[0]} on the PATH: install it, or set ${variable} to its path`);
}

/** Starts the headless browser that PAGES_BROWSER selects. */
export function launch() {
  // Firefox refuses to start as root if HOME belongs to another user, as it does in GitHub's
  // containers. So the browser gets a home folder of its own.
  const env = {
    ...process.env,
    HOME: mkdtempSync(scratch("home-")),
    XDG_RUNTIME_DIR: undefined,
    XAUTHORITY: undefined,
  };
  // Without a locale, Chromium discards a download's name if the name contains an accent.
  if (process.platform === "linux") {
    env.LC_ALL = "C.UTF-8";
  }

  if (!IS_FIREFOX) {
    const executablePath = findProgram("CHROMIUM", [
      "chromium",
      "chromium-browser",
      "google-chrome",
    ]);
    return chromium.launch({ executablePath, env, args: ["--disable-gpu", "--disable-quic"] });
  }

  // This channel drives an unmodified Firefox over WebDriver BiDi. Playwright is pinned to 1.64,
  // because later versions send a command that Firefox ESR 153 lacks.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    env,
    downloadsPath: scratch("downloads"),
    // The channel cannot set a colour scheme for each page, so this makes every page dark.
    firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": 0 },
  });
}

/**
 * Taps an element in a page that was opened as a `PHONE`. Playwright cannot emulate touch in
 * Firefox, so there the function clicks.
 */
export function tap(page, selector, options) {
  const target = page.locator(selector).first();
  return IS_FIREFOX ? target.click(options) : target.tap(options);
}

/** Moves the file that `action` downloads to the scratch folder, and returns its name. */
export async function download(page, action) {
  if (!IS_FIREFOX) {
    const [file] = await Promise.all([page.waitForEvent("download"), action()]);
    await file.saveAs(scratch(file.suggestedFilename()));
    return file.suggestedFilename();
  }

  // Playwright misses Firefox's event for a download that a script starts, so poll the folder.
  await action();
  const folder = scratch("downloads");
  const isComplete = (name) => !name.endsWith(".part") && statSync(join(folder, name)).size > 0;
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const name = readdirSync(folder).find(isComplete);
    if (name) {
      renameSync(join(folder, name), scratch(name));
      return name;
    }
    await sleep(50);
  }
  throw new Error("nothing was downloaded");
}

/**
 * Opens a file of the scratch folder in a new, offline browser context. Returns the page and a list
 * of `complaints`, which collects the page's errors, console output and requests for other files.
 */
export async function open(browser, file, { hash = "", ...options } = {}) {
  const context = await browser.newContext({ ...LAPTOP, offline: true, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);

  const address = pathToFileURL(scratch(file)).href;
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => {
    const url = request.url();
    const isPartOfPage = url.startsWith(address) || /^(data|blob):/.test(url);
    if (!isPartOfPage) {
      complaints.push(url);
    }
  });

  await page.goto(address + hash);
  return { page, complaints };
}
