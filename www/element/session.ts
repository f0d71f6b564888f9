// Turns what a reader or a script asks for into setups for the figure. Every method rejects with
// the cause of a refusal, and leaves the figure as it was.

import * as engine from "../../build/engine.js";
import { asText, phrase } from "../engine";
import type { Setup, Upload } from "../pool/messages";
import { Figure } from "./figure";
import type { Gesture, Hit, Value } from "./views";

let filesLoaded = 0;

export class Session {
  readonly figure: Figure;
  #onUpdate: () => void;
  /** The number of the latest file offered, so that a slow read cannot overtake a later one. */
  #latestFile = 0;

  /** Throws if there is no such demo. */
  constructor(demo: string, onUpdate: () => void) {
    const setup = { demo, query: "", hasUpload: false };
    this.figure = new Figure({ ...setup, query: engine.change(setup, []) }, onUpdate);
    this.#onUpdate = onUpdate;
  }

  /**
   * Goes to a link's query, on an author's table if there is one. Resolves once the work has
   * begun; a refusal is shown on the figure.
   */
  async open(query: string, table?: { url: string }): Promise<void> {
    const before = this.figure.wanted;
    const refuse = (cause: unknown): void => {
      // With nothing on show to fall back on, the opening state stands in for a bad link.
      const message = phrase("error.link", { cause: asText(cause) });
      if (this.figure.shown || table) this.refuse(table ? cause : message);
      else this.figure.request(before, message).catch(() => undefined);
    };
    try {
      const upload = table
        ? await this.#read(() => fetchTable(table.url), table.url.split(/[?#]/)[0]?.split("/").at(-1) ?? "")
        : before.upload;
      const setup = {
        demo: before.demo,
        hasUpload: upload !== undefined,
        upload,
        query: table ? `${query}&dataset=own` : query,
      };
      this.figure.request({ ...setup, query: engine.change(setup, []) }).catch(refuse);
    } catch (cause) {
      refuse(cause);
    }
  }

  /** Returns to these settings, and stays on the reader's own data if it is in use. */
  reset(query: string): void {
    const isOwn = new URLSearchParams(this.figure.wanted.query).get("dataset") === "own";
    this.open(isOwn ? `${query}&dataset=own` : query);
  }

  set(changes: Record<string, Value>): Promise<void> {
    return this.#go((setup) => ({
      query: engine.change(
        setup,
        Object.entries(changes).map(([id, value]) => [id, String(value)]),
      ),
    }));
  }

  perform(hit: Hit, gesture: Gesture, [x, y]: [number, number]): Promise<void> {
    return this.#go((setup) => ({ query: engine.perform(setup, hit.grip, gesture, x, y) }));
  }

  async load(file: File): Promise<void> {
    try {
      const upload = await this.#read(async () => file, file?.name ?? "");
      if (upload.id !== this.#latestFile) return await this.figure.rest();
      await this.#go((setup) => ({ query: engine.onOwnData({ ...setup, hasUpload: true }), hasUpload: true, upload }));
    } catch (cause) {
      throw this.refuse(cause);
    }
  }

  /** Finishes work that was cut short, as when the element left the page. */
  resume(): Promise<void> {
    const { shown, wanted, isBusy } = this.figure;
    return isBusy || (shown?.setup === wanted && shown.progress === 1)
      ? this.figure.rest()
      : this.figure.request(wanted);
  }

  refuse(cause: unknown): unknown {
    this.figure.message = cause;
    this.#onUpdate();
    return cause;
  }

  async #read(fetchFile: () => Promise<Blob>, name: string): Promise<Upload> {
    const id = ++filesLoaded;
    this.#latestFile = id;
    return { id, name, blob: await copyOf(await fetchFile(), name) };
  }

  async #go(change: (setup: Setup) => Partial<Setup>): Promise<void> {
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
