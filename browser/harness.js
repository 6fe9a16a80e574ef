// Runs isnork in a scratch folder, and opens the pages that it writes in headless Chromium.
// ISNORK and CHROMIUM name other programs than target/release/isnork and the Chromium on the PATH.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "..");
export const ISNORK = resolve(process.env.ISNORK ?? join(ROOT, "target/release/isnork"));
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };

const PATIENCE_MS = 120_000;

const scratchFolder = mkdtempSync(join(tmpdir(), "isnork-pages-"));
process.on("exit", () => rmSync(scratchFolder, { recursive: true, force: true }));

export function scratch(name = "") {
  return join(scratchFolder, name);
}

/** Returns what the command prints. */
export function isnork(...args) {
  return execFileSync(ISNORK, args.map(String), { cwd: scratchFolder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });
}

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("no Chromium on the PATH: install it, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a scratch file. `complaints` collects errors, console output and requests for anything else. */
export async function open(browser, file, { hash = "", ...options } = {}) {
  const page = await browser.newPage({ ...LAPTOP, offline: true, ...options });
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
