// Counts that may cover millions of rows. The driver works in the caller's thread, so they are taken a slice at a time,
// with a turn of the event loop between two slices. Rows that are written meanwhile may or may not be counted.
import { setImmediate as nextTurn } from "node:timers/promises";
import type Database from "better-sqlite3";
import type { Connection } from "../sql/connection.ts";

/** A slice takes a few milliseconds. */
const SLICE_ROWS = 10_000;

/** Each query takes a spider's or a run's id, and the place in an index at which its slice begins. It gives the next place. */
const SLICE_OF_ITEMS = `
  select count(*) as rows, count(*) as counted, max(key) || char(1) as next
  from (select key from items where spider_id = ? and key >= ? order by key limit ${SLICE_ROWS})`;
const SLICE_OF_QUEUED = `
  select count(*) as rows, count(*) filter (where state != 'deferred') as counted, max(url_id) + 1 as next
  from (select url_id, state from frontier where run_id = ? and url_id >= ? order by url_id limit ${SLICE_ROWS})`;

interface Slice {
  rows: number;
  counted: number;
  next: string | number;
}

export function counts(sqlite: Database.Database, read: Connection["read"]) {
  async function countInSlices(query: string, id: number, start: Slice["next"]): Promise<number> {
    let total = 0;
    let from = start;
    for (;;) {
      const slice = await read(async () => sqlite.prepare(query).get(id, from) as Slice);
      total += slice.counted;
      if (slice.rows < SLICE_ROWS) return total;
      from = slice.next;
      await nextTurn();
    }
  }
  return {
    countItems: (spiderId: number) => countInSlices(SLICE_OF_ITEMS, spiderId, ""),
    countQueued: (runId: number) => countInSlices(SLICE_OF_QUEUED, runId, 0),
  };
}
