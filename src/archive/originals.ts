// Finds the records that revisits repeat.
import { createHash } from "node:crypto";
import { isSuccess } from "../net/reply.ts";
import { type Capture, captureIn, NOT_MODIFIED, ownKeysOf, withOriginal } from "./captures.ts";
import type { InputFile } from "./inputs.ts";
import { Shelf, type Shelved } from "./shelf.ts";
import type { WarcRecord } from "./warc/read-records.ts";
import { recordsOf, warcFilesOf } from "./warc-files.ts";

/** A hash is shorter, and keeps no record's header alive as a part of its text would. */
const shortened = (key: string) => createHash("sha1").update(key).digest("base64");

/** A revisit of a redirect or of an error says all that matters itself. */
export const needsOriginal = ({ originalKeys, status }: Capture) =>
  originalKeys !== undefined && (isSuccess(status) || status === NOT_MODIFIED);

export const mayBeOriginal = ({ originalKeys, status }: Capture) => originalKeys === undefined && isSuccess(status);

export class Originals {
  readonly #places = new Map<string, Shelved>();

  add(record: WarcRecord, shelved: Shelved): void {
    for (const key of ownKeysOf(record).map(shortened)) if (!this.#places.has(key)) this.#places.set(key, shelved);
  }

  find(keys: readonly string[]): Shelved | undefined {
    return keys.map((key) => this.#places.get(shortened(key))).find(Boolean);
  }
}

/** Reads through the archives a second time, only as far as the revisits so far have needed. Without any it costs nothing. */
export class OriginalSearch {
  readonly #shelf = new Shelf();
  readonly #originals = new Originals();
  readonly #steps: AsyncGenerator<void>;
  readonly #signal: AbortSignal;

  constructor(files: readonly InputFile[], signal: AbortSignal) {
    this.#steps = this.#readThrough(files);
    this.#signal = signal;
  }

  /** The revisit with its original's body, or with the reason that it has none. One call at a time. */
  async complete(revisit: Capture): Promise<Capture> {
    for (;;) {
      const shelved = this.#originals.find(revisit.originalKeys ?? []);
      if (shelved) return withOriginal(revisit, captureIn(await this.#shelf.get(shelved)));
      if ((await this.#steps.next()).done) return withOriginal(revisit, undefined);
    }
  }

  async close(): Promise<void> {
    await this.#steps.return(undefined);
    await this.#shelf.close();
  }

  async *#readThrough(files: readonly InputFile[]): AsyncGenerator<void> {
    for (const file of files.filter(({ kind }) => kind === "archive")) {
      for (const warc of await warcFilesOf(file)) {
        for await (const record of recordsOf(warc)) {
          this.#signal.throwIfAborted();
          if ("problem" in record) continue;
          const capture = captureIn(record);
          if (!capture || !mayBeOriginal(capture)) continue;
          this.#originals.add(record, await this.#shelf.put(record, warc));
          yield;
        }
      }
    }
  }
}
