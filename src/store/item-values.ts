import { createHash } from "node:crypto";
import type { ItemValues } from "../core/item.ts";

/** Covers what was extracted, not how or when. Hashes are stored, so a change here marks every item as changed. */
export function hashValues({ title, content, author, published_date, metadata }: ItemValues): string {
  const { rendered, provenance, ...extracted } = metadata;
  const fields = Object.entries(metadata._callback === undefined ? extracted : metadata).sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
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
