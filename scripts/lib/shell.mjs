// Running other programs, with no shell in between.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXE = process.platform === "win32" ? ".exe" : "";
/** Tools that take minutes to build are kept here, where they outlive a checkout. */
export const CACHE = process.env.ALPHAGLASS_CACHE ?? join(homedir(), ".cache", "alphaglass");

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/** @type {(program: string, args: string[], options?: Options) => boolean} */
export const attempt = (program, args, options) =>
  spawnSync(program, args, { cwd: ROOT, stdio: "inherit", ...options }).status === 0;

/** @type {(program: string, args: string[], options?: Options) => void} */
export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`This failed: ${program} ${args.join(" ")}`);
}

/** @type {(program: string, args: string[], options?: Options) => string} */
export function output(program, args, options) {
  const result = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 28,
    ...options,
  });
  if (result.status !== 0) fail(`This failed: ${program} ${args.join(" ")}`);
  return String(result.stdout).trim();
}

/**
 * Node's arguments to run a program that an npm package installs.
 * @type {(name: string, program: string) => string}
 */
export function packageProgram(name, program) {
  const folder = join(ROOT, "node_modules", name);
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin[program]);
}

/** @type {(name: string) => string | undefined} */
export const findOnPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name + EXE))
    .find(existsSync);

/**
 * Does the work unless the stamp file shows that it was last done for the same key.
 * @type {(stamp: string, key: string, work: () => void) => void}
 */
export function unlessDone(stamp, key, work) {
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, key);
}

/** @type {(message: string) => never} */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
