import { createHash } from "node:crypto";
import type { ItemValues } from "../core/item.ts";
import { withoutLeftOut } from "../core/left-out.ts";
import { wellFormedJson } from "../core/well-formed.ts";
import { type Sketch, sketchOf } from "./sketch.ts";

/** The hash covers what was extracted, not how or when. Hashes are stored, so a change here marks every item as changed. */
export function hashValues({ title, content, author, published_date, metadata }: ItemValues): string {
  const { rendered, provenance, ...extracted } = withoutLeftOut(metadata);
  // In a callback's item, every key of the metadata is one of the spider's own fields.
  const isFromCallback = metadata._callback !== undefined;
  const fields = Object.entries(isFromCallback ? metadata : extracted).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash("sha256")
    .update(JSON.stringify([title, content, author, published_date, fields]))
    .digest("hex");
}

/** A page's date in UTC, for sorting. One without an offset is taken to be in UTC. */
export function dateInUtc(date: string | null): string | null {
  if (date === null) return null;
  const time = Date.parse(/T[\d:.]+$/.test(date) ? `${date}Z` : date);
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}

/** What the store works out from an item's values. */
export interface ItemDigest {
  hash: string;
  sketch: Sketch | undefined;
}

export const digestOf = (item: ItemValues): ItemDigest => ({
  hash: hashValues(item),
  sketch: sketchOf(item.content ?? ""),
});

/** The columns of `items` that hold its values. */
export function itemRow(item: ItemValues, hash: string) {
  const { url, source, title, author, content } = item;
  return {
    url: url.toWellFormed(),
    source,
    title: title?.toWellFormed() ?? null,
    author: author?.toWellFormed() ?? null,
    content: content?.toWellFormed() ?? null,
    hash,
    extractedAt: item.extracted_at,
    publishedDate: item.published_date,
    publishedUtc: dateInUtc(item.published_date),
    metadata: wellFormedJson(JSON.stringify(item.metadata)),
  };
}
