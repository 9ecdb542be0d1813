// The rows that carry an item's text as chunks, in an export and in the feed of changes.
import type { JsonObject } from "../core/article.ts";
import { fieldsAsText, type Item, type ItemChangeRecord } from "../core/item.ts";
import { type Chunk, chunksOf, textToChunk } from "./chunks.ts";
import { exportRow } from "./rows.ts";

/** The columns that `chunkRows` adds. */
export const CHUNK_COLUMNS = ["chunk_id", "chunk_index", "chunk_hash", "headings"];

function splitOffText(row: JsonObject, item: Item, size: number): { fields: JsonObject; chunks: Chunk[] } {
  const { content, markdown, ...fields } = row;
  return { fields, chunks: chunksOf(textToChunk({ content, markdown }) || fieldsAsText(item), item.id, size) };
}

/** A row for each chunk of an item's row, with the item's other fields repeated. */
export function chunkRows(row: JsonObject, item: Item, size: number): JsonObject[] {
  const { fields, chunks } = splitOffText(row, item, size);
  return chunks.map(({ id, hash, headings, text }, index) => ({
    ...fields,
    chunk_id: id,
    chunk_index: index,
    chunk_hash: hash,
    headings,
    content: text,
  }));
}

/** An item's chunks stay in its one row, so that a consumer can replace them all under one `seq`. */
export function changeRow(record: ItemChangeRecord, chunkSize: number | undefined) {
  const { seq, change, changed_fields, previous_values, spider, item } = record;
  const event = { seq, change, changed_fields, ...(previous_values && { previous_values }), spider };
  const row = exportRow(item, [...Object.keys(event), "chunks"]);
  if (chunkSize === undefined) return { ...event, ...row };
  const { fields, chunks } = splitOffText(row, item, chunkSize);
  return { ...event, ...fields, chunks: change === "removed" ? [] : chunks };
}
