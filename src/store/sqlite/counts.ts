// Counts that may cover millions of rows. The driver works in the caller's thread, so they are taken a slice at a time,
// with a turn of the event loop between two slices. Rows that are written meanwhile may or may not be counted.
import { setImmediate as nextTurn } from "node:timers/promises";
import type Database from "better-sqlite3";
import type { Connection } from "../sql/connection.ts";

/** A slice takes a few milliseconds. */
const SLICE_ROWS = 10_000;

const KEY_AFTER_SLICE = `select key from items where spider_id = ? and key >= ? order by key limit 1 offset ${SLICE_ROWS}`;
const ITEMS_FROM_KEY = "select count(*) from items where spider_id = ? and key >= ?";
const SLICE_OF_REQUESTS = `
  select count(*) as requests, count(*) filter (where state != 'deferred') as queued, max(url_id) as lastUrlId
  from (select url_id, state from frontier where run_id = ? and url_id > ? order by url_id limit ${SLICE_ROWS})`;

interface RequestSlice {
  requests: number;
  queued: number;
  lastUrlId: number;
}

export function counts(
  sqlite: Database.Database,
  read: Connection["read"],
): Pick<Connection, "countItems" | "countQueued"> {
  /** Skipping a whole slice in the index is quicker than counting it, so only the last slice is counted. */
  async function countItems(spiderId: number): Promise<number> {
    let skipped = 0;
    let fromKey = "";
    const ask = <Value>(query: string) =>
      read(async () => sqlite.prepare(query).pluck().get(spiderId, fromKey) as Value);
    for (;;) {
      const nextKey = await ask<string | undefined>(KEY_AFTER_SLICE);
      if (nextKey === undefined) return skipped + (await ask<number>(ITEMS_FROM_KEY));
      skipped += SLICE_ROWS;
      fromKey = nextKey;
      await nextTurn();
    }
  }

  async function countQueued(runId: number): Promise<number> {
    let queued = 0;
    let afterUrlId = 0;
    for (;;) {
      const slice = await read(async () => sqlite.prepare(SLICE_OF_REQUESTS).get(runId, afterUrlId) as RequestSlice);
      queued += slice.queued;
      if (slice.requests < SLICE_ROWS) return queued;
      afterUrlId = slice.lastUrlId;
      await nextTurn();
    }
  }

  return { countItems, countQueued };
}
