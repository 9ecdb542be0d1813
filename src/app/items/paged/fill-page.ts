// A page of items is bounded in bytes as well as in count, since one item may be a whole book.
import { loopSharer } from "../../../core/share-loop.ts";
import { cursorAt } from "../../runtime/paging.ts";

export const MAX_LIST_BYTES = 2 * 1024 * 1024;

/** An entry, and the position from which a later page goes on after it. */
export interface Placed<Entry> {
  entry: Entry;
  position: unknown;
}

/** No entry is ever cut, so a page with a single one may pass the bound. */
export async function fillPage<Entry>(
  found: AsyncIterable<Placed<Entry>>,
  limit: number,
  maxBytes = MAX_LIST_BYTES,
): Promise<{ data: Entry[]; next_cursor: string | null }> {
  const letOthersRun = loopSharer();
  const data: Entry[] = [];
  let bytes = 0;
  let lastPosition: unknown;
  for await (const { entry, position } of found) {
    bytes += Buffer.byteLength(JSON.stringify(entry));
    const isFull = data.length === limit || (data.length > 0 && bytes > maxBytes);
    if (isFull) return { data, next_cursor: cursorAt(lastPosition) };
    data.push(entry);
    lastPosition = position;
    await letOthersRun();
  }
  return { data, next_cursor: null };
}
