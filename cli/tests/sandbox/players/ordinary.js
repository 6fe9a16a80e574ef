// Uses Node's standard library in ordinary ways, which must all work in the sandbox.

const assert = require("node:assert/strict");
const childProcess = require("node:child_process");
const crypto = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { Worker } = require("node:worker_threads");

async function useFiles() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "work"));
  const copy = path.join(folder, "copy");
  fs.copyFileSync(__filename, copy);
  await fs.promises.copyFile(__filename, copy);
  fs.cpSync(__dirname, path.join(folder, "tree"), { recursive: true, preserveTimestamps: true });

  fs.chmodSync(copy, 0o600);
  fs.truncateSync(copy, 2);
  fs.utimesSync(copy, 1, 2);
  const moved = path.join(folder, "tree", "moved");
  fs.renameSync(copy, moved);
  const { mode, size, mtimeMs } = fs.statSync(moved);
  assert.deepEqual([mode & 0o777, size, mtimeMs], [0o600, 2, 2000]);
  fs.rmSync(folder, { recursive: true });
}

async function useProcesses() {
  assert(process.memoryUsage().rss > 0);
  const childsMemory = childProcess.execFileSync(process.execPath, ["-p", "process.memoryUsage.rss()"]);
  assert(Number(childsMemory) > 0);

  const child = childProcess.spawn("sleep", ["600"]);
  child.kill();
  assert.deepEqual(await once(child, "exit"), [null, "SIGTERM"]);

  const worker = new Worker("process.memoryUsage()", { eval: true });
  assert.deepEqual(await once(worker, "exit"), [0]);
}

function useSystem() {
  assert(os.cpus().length > 0 && os.totalmem() > 0 && os.uptime() > 0);
  assert.equal(os.homedir(), os.tmpdir());
  assert.equal(crypto.createHash("sha256").update(crypto.randomBytes(8)).digest().length, 32);
  assert.equal(new Intl.NumberFormat("en").format(1000), "1,000");
}

async function main() {
  await useFiles();
  await useProcesses();
  useSystem();
  console.error("all is well");
}

main();
