// What the page and its workers say to each other.

import type { Text } from "../engine";

/** A reader's file, copied into memory so that it outlives changes on disk. */
export interface Upload {
  id: number;
  name: string;
  blob: Blob;
}

/** All that decides a figure. */
export interface Setup {
  demo: string;
  query: string;
  hasUpload: boolean;
  upload?: Upload;
}

export interface Job {
  figure: number;
  demo: string;
  batch: number;
  task: Uint8Array;
  index: number;
}

export type Order =
  | { kind: "engine"; module: WebAssembly.Module }
  | { kind: "run"; figure: number; run: number; setup: Setup; isWhole: boolean }
  | { kind: "cancel" | "close"; figure: number }
  | { kind: "job"; job: Job }
  | { kind: "dropJob" }
  | { kind: "deliver"; figure: number; batch: number; index: number; result: Uint8Array }
  | { kind: "ping" };

/** How a run is going. It is finished when `progress` is 1. */
export type Outcome = { kind: "frame"; frame: Uint8Array; progress: number } | { kind: "failed"; cause: Text };

export type RunEvent = Outcome | { kind: "jobs"; batch: number; task: Uint8Array; indices: number[] };

export type Report =
  | (RunEvent & { figure: number; run: number })
  /** No result means that the job was dropped. */
  | { kind: "jobEnded"; result?: Uint8Array }
  | { kind: "pong" }
  | { kind: "died" };
