// Fetches what the build needs beyond rustup and Node. This file may import no npm package.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE, EXE, fail, findOnPath, output, ROOT, run, unlessDone } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** @type {(file: string) => string} */
export const digest = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");

/** @type {(folder?: string) => void} */
export function installPackages(folder = ROOT) {
  unlessDone(join(folder, "node_modules", ".installed"), digest(join(folder, "package-lock.json")), () => {
    console.log("Installing npm packages…");
    const args = ["ci", "--ignore-scripts", "--include=dev", "--prefix", folder];
    const npm = process.env.npm_execpath;
    if (npm) run(process.execPath, [npm, ...args]);
    else run("npm", args);
  });
}

/** @type {() => void} */
export function installWasmTarget() {
  if (!findOnPath("cargo")) fail("Rust was not found. Install it with rustup (https://rustup.rs), then try again.");
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) {
    run("rustup", ["target", "add", WASM_TARGET]);
  }
}

/**
 * Returns the wasm-bindgen program, which must be the version that the lock file names.
 * @type {() => string}
 */
export function installWasmBindgen() {
  const version = readFileSync(join(ROOT, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1];
  const folder = join(CACHE, `wasm-bindgen-${version}`);
  const program = join(folder, "bin", `wasm-bindgen${EXE}`);
  if (!existsSync(program)) {
    console.log(`Building wasm-bindgen ${version} into ${folder}. This takes a few minutes, once.`);
    run("cargo", [
      "install",
      "wasm-bindgen-cli",
      "--version",
      `=${version}`,
      "--locked",
      "--bin",
      "wasm-bindgen",
      "--root",
      folder,
    ]);
  }
  return program;
}
