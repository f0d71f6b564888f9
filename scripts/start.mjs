// npm start
import "./build.mjs";
import { serveBook } from "./lib/serve.mjs";

await serveBook();
