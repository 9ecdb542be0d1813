// How many items one statement reads, so that none takes long however large the items are.
import { sql } from "drizzle-orm";
import type { Tables } from "../tables.ts";

export const BATCH_ITEMS = 100;
const BATCH_BYTES = 512 * 1024;

/** Both databases know this without reading the texts. */
export const itemBytes = ({ items }: Tables) =>
  sql<number>`coalesce(octet_length(${items.content}), 0) + octet_length(${items.metadata})`.mapWith(Number);

/** A batch has at least one row. */
export function* batchesOf<Row extends { bytes: number }>(rows: readonly Row[]): Generator<Row[], undefined> {
  let batch: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    bytes += row.bytes;
    if (batch.length < BATCH_ITEMS && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
