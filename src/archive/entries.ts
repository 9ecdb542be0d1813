// Everything in a list of files, in order, from a position at which an earlier reading stopped.
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import { type Capture, captureIn } from "./captures.ts";
import { type Damage, damageOf } from "./damage.ts";
import type { InputFile } from "./inputs.ts";
import { contextIn } from "./page-context.ts";
import { readFailure } from "./warc/byte-source.ts";
import type { Place } from "./warc/pieces.ts";
import { START, type WarcRecord } from "./warc/read-records.ts";
import { recordsOf, type WarcFile, warcFilesOf } from "./warc-files.ts";

/** Reading goes on at `place`, and leaves out the first `done` entries there. */
export interface Position {
  /** Indexes: in the list of files, and among that file's WARC files. */
  file: number;
  warc: number;
  place: Place;
  done: number;
}

export const FIRST_POSITION: Position = { file: 0, warc: 0, place: START, done: 0 };

type Content =
  /** An HTML file has no offset. */
  | { kind: "capture"; capture: Capture; file: string; offset: number | null }
  /** A record that holds no reply. */
  | { kind: "other"; type: string }
  | { kind: "damage"; damage: Damage };

export type Entry = Content & {
  /** Where to go on once this entry has been dealt with. */
  after: Position;
  /** Roughly how much of its file has been read. */
  bytesRead: number;
};

/** Whether the two records belong to one fetch. Writers differ in which of them names the other. */
export function areConcurrent(one: WarcRecord, other: WarcRecord): boolean {
  const names = (from: WarcRecord, to: WarcRecord) =>
    from.fields.has("warc-concurrent-to") && from.fields.get("warc-concurrent-to") === to.fields.get("warc-record-id");
  return names(one, other) || names(other, one);
}

async function htmlCapture({ path, size, modifiedAt }: InputFile): Promise<Capture> {
  const headers = { "content-type": "text/html", ...(/\.gz$/i.test(path) && { "content-encoding": "gzip" }) };
  const known = { url: pathToFileURL(path).href, status: 200, headers, fetchedAt: modifiedAt };
  if (size > MAX_PAGE_BYTES) {
    const message = `it is over ${MAX_PAGE_BYTES} bytes`;
    return { ...known, payload: Buffer.alloc(0), fault: { code: "too_large", message } };
  }
  return { ...known, payload: await readFile(path).catch((error) => Promise.reject(readFailure(path, error))) };
}

function contentOf(record: WarcRecord, previous: WarcRecord | undefined, { label }: WarcFile): Content {
  const capture = captureIn(record);
  if (!capture) return { kind: "other", type: record.type.replace(/[^\w-]/g, "").slice(0, 20) };
  if (previous && areConcurrent(previous, record)) capture.context = contextIn(previous);
  return { kind: "capture", capture, file: label, offset: record.place.offset };
}

/** A position is always that of a capture, or of the start, so that a resumed reading meets a page's context again. */
async function* warcEntries(warc: WarcFile, from: Position): AsyncGenerator<Entry> {
  let after = { ...from, done: 0 };
  let previous: WarcRecord | undefined;
  let toLeaveOut = from.done;
  for await (const record of recordsOf(warc, from.place)) {
    const isDamage = "problem" in record;
    const content: Content = isDamage
      ? { kind: "damage", damage: damageOf(warc.label, record) }
      : contentOf(record, previous, warc);
    previous = isDamage ? undefined : record;
    const { place } = record;
    after = content.kind === "capture" ? { ...after, place, done: 1 } : { ...after, done: after.done + 1 };
    if (toLeaveOut-- <= 0) yield { ...content, after, bytesRead: warc.start + Math.min(place.offset, warc.size) };
  }
}

export async function* entriesOf(files: readonly InputFile[], from: Position): AsyncGenerator<Entry> {
  for (const [file, input] of files.entries()) {
    if (file < from.file) continue;
    const first = file === from.file ? from : { ...FIRST_POSITION, file };
    if (input.kind === "html") {
      const after = { ...FIRST_POSITION, file: file + 1 };
      yield { kind: "capture", capture: await htmlCapture(input), file: input.path, offset: null, after, bytesRead: 0 };
      continue;
    }
    for (const [index, warc] of (await warcFilesOf(input)).entries()) {
      if (index < first.warc) continue;
      yield* warcEntries(warc, index === first.warc ? first : { ...FIRST_POSITION, file, warc: index });
    }
  }
}
