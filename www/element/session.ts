// Turns what a reader or a script asks for into setups for the figure. Every method rejects with
// the cause of a refusal, and leaves the figure as it was.

import * as engine from "../../build/engine.js";
import { asText, phrase } from "../engine";
import type { Setup, Upload } from "../pool/messages";
import { Figure } from "./figure";
import type { Gesture, Hit, Value } from "./views";

let filesLoaded = 0;

export const ignore = (): void => undefined;

export class Session {
  readonly figure: Figure;
  #onUpdate: () => void;
  /** Open while a file is on its way in. Later requests wait, so that they build on data that is known to work. */
  #loading?: Promise<unknown>;

  /** Throws if there is no such demo. */
  constructor(demo: string, onUpdate: () => void) {
    const setup = { demo, query: "", hasUpload: false };
    this.figure = new Figure({ ...setup, query: engine.change(setup, []) }, onUpdate);
    this.#onUpdate = onUpdate;
  }

  /** Goes to a link's query, on an author's table if one is named. A refusal is shown on the figure. */
  open(query: string, tableUrl?: string): void {
    const follow = (setup: Setup): Partial<Setup> => ({ query: engine.follow(setup, query) });
    const fallBack = (cause: unknown): void => {
      // With nothing on show, the opening state stands in for a bad link.
      const message = phrase("error.link", { cause: asText(cause) });
      if (this.figure.shown) this.refuse(message);
      else
        this.figure
          .request({ ...this.figure.wanted, query: engine.follow(this.figure.wanted, "") }, message)
          .catch(ignore);
    };
    if (!tableUrl) {
      this.#go(follow).catch(fallBack);
      return;
    }
    let fault: unknown;
    const followIfSound = (setup: Setup): Setup => {
      try {
        return { ...setup, ...follow(setup) };
      } catch (cause) {
        fault = cause;
        return setup;
      }
    };
    const name = tableUrl.split(/[?#]/)[0]?.split("/").at(-1) ?? "";
    this.#load(() => fetchTable(tableUrl), name, followIfSound).then(() => fault && fallBack(fault), ignore);
  }

  set(changes: Record<string, Value>): Promise<void> {
    const written = Object.entries(changes).map(([id, value]) => [id, String(value)]);
    return this.#go((setup) => ({ query: engine.change(setup, written) }));
  }

  perform(hit: Hit, gesture: Gesture, [x, y]: [number, number]): Promise<void> {
    return this.#go((setup) => ({ query: engine.perform(setup, hit.grip, gesture, x, y) }));
  }

  load(file: File): Promise<void> {
    return this.#load(async () => file, file?.name ?? "");
  }

  /** Resolves when nothing is being read or computed. */
  async rest(): Promise<void> {
    while (this.#loading || this.figure.isBusy) await (this.#loading ?? this.figure.rest());
  }

  refuse(cause: unknown): unknown {
    this.figure.message = cause;
    this.#onUpdate();
    return cause;
  }

  async #load(read: () => Promise<Blob>, name: string, adjust = (setup: Setup): Setup => setup): Promise<void> {
    while (this.#loading) await this.#loading;
    let finished = Promise.resolve();
    const shown = (async (): Promise<void> => {
      const upload: Upload = { id: ++filesLoaded, name, blob: await copyOf(await read(), name) };
      const setup = { ...this.figure.wanted, hasUpload: true, upload };
      finished = this.figure.request(adjust({ ...setup, query: engine.onOwnData(setup) }));
      await Promise.race([finished, this.figure.firstPicture()]);
    })();
    this.#loading = shown
      .catch((cause) => this.refuse(cause))
      .then(() => {
        this.#loading = undefined;
      });
    await shown;
    await finished;
  }

  async #go(change: (setup: Setup) => Partial<Setup>): Promise<void> {
    while (this.#loading) await this.#loading;
    try {
      await this.figure.request({ ...this.figure.wanted, ...change(this.figure.wanted) });
    } catch (cause) {
      throw this.refuse(cause);
    }
  }
}

async function copyOf(file: Blob, name: string): Promise<Blob> {
  if (!(file instanceof Blob)) throw phrase("error.argument", { name: "file", expected: phrase("expected.file") });
  engine.checkFileSize(file.size);
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(phrase("error.unreadable_file", { file: name })));
  return new Blob([bytes]);
}

/** The one request that the element ever makes, and only when an author names a `data` URL. */
async function fetchTable(url: string): Promise<Blob> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw phrase("error.fetch", { url });
  return response.blob();
}
