// Serves the built book to this machine only.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

export const PKG = new URL("../../pkg/", import.meta.url);
const USUAL_PORT = 8080;

/** @type {Map<string, [file: string, type: string]>} */
const FILES = new Map([
  ["/", ["alphaglass.html", "text/html"]],
  ["/alphaglass.html", ["alphaglass.html", "text/html"]],
  ["/embed.js", ["embed.js", "text/javascript"]],
  ["/index.js", ["index.js", "text/javascript"]],
]);

/**
 * Listens on `PORT`, else on the usual port, else on any that is free.
 * @type {() => Promise<void>}
 */
export async function serveBook() {
  const server = createServer(async (request, response) => {
    const [file, type] = FILES.get(request.url?.split("?")[0] ?? "") ?? [];
    const body = file && (await readFile(new URL(file, PKG)).catch(() => undefined));
    if (body)
      response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" }).end(body);
    else response.writeHead(404).end();
  });
  /** @type {(port: number) => Promise<unknown>} */
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await (process.env.PORT ? listen(Number(process.env.PORT)) : listen(USUAL_PORT).catch(() => listen(0)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Alphaglass is at http://127.0.0.1:${port}/`);
}
