// Turns what came of each entry into its line, and counts it.
import type { Entry } from "../../archive/entries.ts";
import { nowInIso } from "../../core/clock.ts";
import type { ItemValues } from "../../core/item.ts";
import { wellFormedJson } from "../../core/well-formed.ts";
import type { CaptureResult } from "../../crawl/archive/capture-reader.ts";
import { exportRow } from "../../export/rows.ts";
import type { Output } from "./output.ts";
import { countDamage, countItem, countNoItem, countOther } from "./summary.ts";

/** A capture's entry without its payload, and with what came of it. */
interface ReadCapture extends Pick<Entry, "after" | "bytesRead"> {
  kind: "capture";
  url: string;
  fetchedAt: number | undefined;
  file: string;
  offset: number | null;
  result: CaptureResult;
}

export type ReadEntry = ReadCapture | Exclude<Entry, { kind: "capture" }>;

const lineOf = (value: object) => wellFormedJson(JSON.stringify(value));

/** `id` is the line's number, and `scraped_at` the time at which the page was archived. */
function rowOf(item: ItemValues, id: number, fetchedAt: number | undefined) {
  const scraped_at = fetchedAt === undefined ? nowInIso() : new Date(fetchedAt).toISOString();
  return exportRow({ ...item, id, scraped_at, removed_at: null, duplicate_of: null });
}

function writeCapture({ url, fetchedAt, file, offset, result }: ReadCapture, { counts, items, skipped }: Output): void {
  if ("item" in result) {
    countItem(counts, result.item);
    items.add(lineOf(rowOf(result.item, counts.items, fetchedAt)));
  } else {
    countNoItem(counts, url, result);
    skipped.add(lineOf({ url, reason: result.reason.code, message: result.reason.message, file, offset }));
  }
}

export function writeEntry(entry: ReadEntry, output: Output): void {
  if (entry.kind === "capture") writeCapture(entry, output);
  if (entry.kind === "other") countOther(output.counts, entry.type);
  if (entry.kind === "damage") {
    const { message, file, offset } = entry.damage;
    countDamage(output.counts, entry.damage);
    output.skipped.add(lineOf({ url: null, reason: "damaged", message, file, offset }));
  }
  output.position = entry.after;
}
