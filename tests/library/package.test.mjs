// The build's checks, and the command line.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { checkWords } from "../../scripts/lib/words.mjs";

const CLI = join(ROOT, "scripts", "cli.mjs");
const read = (...path) => readFileSync(join(ROOT, ...path));

test("a phrase or a placeholder that one language lacks fails the build", () => {
  assert.throws(() => checkWords({ en: { a: "one", b: "two" }, zh: { a: "一" } }), /"b" is missing in zh/);
  assert.throws(() => checkWords({ en: { a: "{count} rows" }, zh: { a: "{rows} 行" } }), /different placeholders/);
});

test("the outputs are within their size limits", () => {
  assert.ok(gzipSync(read("pkg", "embed.js")).length <= 1e6);
  assert.ok(read("pkg", "alphaglass.html").length <= 4e6);
});

test("the engine uses SIMD, and holds no path of the machine that built it", () => {
  const features = WebAssembly.Module.customSections(
    new WebAssembly.Module(read("build", "engine.wasm")),
    "target_features",
  );
  assert.match(Buffer.from(features[0]).toString(), /simd128/);
  assert.ok(!read("build", "engine.wasm").includes(join(homedir(), ".cargo")));
});

test("the command writes the book into a folder", () => {
  const folder = mkdtempSync(join(tmpdir(), "alphaglass-"));
  execFileSync(process.execPath, [CLI, join(folder, "new folder")]);
  assert.deepEqual(readdirSync(join(folder, "new folder")).sort(), ["alphaglass.html", "embed.js"]);
  rmSync(folder, { recursive: true });
});

test("the command serves the book on loopback, and nothing else", async (context) => {
  const server = spawn(process.execPath, [CLI], { env: { ...process.env, PORT: "0" } });
  context.after(() => server.kill());
  const [address] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+\//);
  assert.equal(await (await fetch(address)).text(), String(read("pkg", "alphaglass.html")));
  assert.equal((await fetch(`${address}..%2fpackage.json`)).status, 404);
});
