// npm run build
import { buildEngine } from "./lib/engine.mjs";
import { installPackages } from "./lib/setup.mjs";

installPackages();
await buildEngine();
// Imported late, because it needs the packages that were just installed.
await (await import("./lib/bundle.mjs")).bundleAll();
console.log("Built pkg/alphaglass.html, pkg/embed.js and pkg/index.js.");
