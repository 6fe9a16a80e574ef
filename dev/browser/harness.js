// Runs isnork in a scratch folder, and opens the pages that it writes in a headless browser.
// PAGES_BROWSER is chromium or firefox. ISNORK, CHROMIUM and FIREFOX name other programs than
// target/release/isnork and the browsers on the PATH.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const ISNORK = resolve(process.env.ISNORK ?? join(ROOT, "target/release/isnork"));
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

const PATIENCE_MS = 120_000;
const IS_FIREFOX = process.env.PAGES_BROWSER === "firefox";

const scratchFolder = mkdtempSync(join(tmpdir(), "isnork-pages-"));
process.on("exit", () => rmSync(scratchFolder, { recursive: true, force: true }));

export function scratch(name = "") {
  return join(scratchFolder, name);
}

/** Returns what the command prints. */
export function isnork(...args) {
  return execFileSync(ISNORK, args.map(String), { cwd: scratchFolder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });
}

function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`no ${names[0]} on the PATH: install it, or set ${variable} to its path`);
  return found;
}

export function launch() {
  // As root, Firefox refuses to start in folders of another user, which is what HOME is in GitHub's containers.
  const env = { ...process.env, HOME: mkdtempSync(scratch("home-")), XDG_RUNTIME_DIR: undefined, XAUTHORITY: undefined };
  // With no locale, Chromium drops the name of a download that has an accent.
  if (process.platform === "linux") env.LC_ALL = "C.UTF-8";
  if (!IS_FIREFOX) {
    const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
    return chromium.launch({ executablePath, env, args: ["--disable-gpu", "--disable-quic"] });
  }
  // This channel drives a stock Firefox over WebDriver BiDi. Playwright stays at 1.64, because later
  // ones send a command that Firefox ESR 153 lacks. No page can have its own theme, so all are dark.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    env,
    downloadsPath: scratch("downloads"),
    firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": 0 },
  });
}

/** Touches a page of a `PHONE`. Playwright has no finger for Firefox, so there it clicks. */
export function tap(page, selector, options) {
  return page.locator(selector).first()[IS_FIREFOX ? "click" : "tap"](options);
}

/** Moves the file that `action` downloads to the scratch folder, and returns its name. */
export async function download(page, action) {
  if (!IS_FIREFOX) {
    const [file] = await Promise.all([page.waitForEvent("download"), action()]);
    await file.saveAs(scratch(file.suggestedFilename()));
    return file.suggestedFilename();
  }
  // Playwright drops Firefox's event for a download that a script starts.
  await action();
  const folder = scratch("downloads");
  const isWhole = (name) => !name.endsWith(".part") && statSync(join(folder, name)).size > 0;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
    const name = readdirSync(folder).find(isWhole);
    if (!name) continue;
    renameSync(join(folder, name), scratch(name));
    return name;
  }
  throw new Error("nothing was downloaded");
}

/** Opens a scratch file. `complaints` collects errors, console output and requests for anything else. */
export async function open(browser, file, { hash = "", ...options } = {}) {
  const context = await browser.newContext({ ...LAPTOP, offline: true, ...options });
  const page = await context.newPage();
  const address = pathToFileURL(scratch(file)).href;
  const complaints = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => {
    if (!request.url().startsWith(address) && !/^(data|blob):/.test(request.url())) complaints.push(request.url());
  });
  await page.goto(address + hash);
  return { page, complaints };
}
