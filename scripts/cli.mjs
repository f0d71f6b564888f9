#!/usr/bin/env node
// npx alphaglass [folder]
import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { PKG, serveBook } from "./lib/serve.mjs";

const FILES = ["alphaglass.html", "embed.js"];
const [folder, ...extra] = process.argv.slice(2);

if (folder?.startsWith("-") || extra.length > 0) {
  console.log("Usage: alphaglass [folder]\nServes the book, or writes the book and embed.js into the folder.");
  process.exitCode = folder === "--help" || folder === "-h" ? 0 : 2;
} else if (!FILES.every((file) => existsSync(new URL(file, PKG)))) {
  console.error("The book has not been built. Run `npm run build` first.");
  process.exitCode = 1;
} else if (folder) {
  mkdirSync(folder, { recursive: true });
  for (const file of FILES) copyFileSync(new URL(file, PKG), resolve(folder, file));
  console.log(`Wrote ${FILES.join(" and ")} into ${resolve(folder)}.`);
} else {
  await serveBook();
}
