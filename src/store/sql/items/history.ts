// Every change of some spiders' items, newest first. The change feed, in contrast, has each item only once.
import { and, desc, eq, lt } from "drizzle-orm";
import { loopSharer } from "../../../core/share-loop.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { HistoryEntry, HistoryQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { findItem } from "./item-reader.ts";
import { valuesAt } from "./item-versions.ts";

/** The first statement reads what a page usually needs. Later ones pass over more of what is not wanted. */
const FIRST_WINDOW_CHANGES = 128;
const WINDOW_CHANGES = 1000;

/** No index knows the kind or the project, so as conditions they would let one statement read the whole table. */
async function* wantedChanges({ db, read, tables: { changes } }: Connection, query: HistoryQuery) {
  const { spiderIds, change: kind, signal } = query;
  const [onlyId] = spiderIds.size === 1 ? spiderIds : [];
  const { seq, change, at, itemId, spiderId } = changes;
  const letOthersRun = loopSharer();
  let { beforeSeq = Number.MAX_SAFE_INTEGER } = query;
  for (let size = FIRST_WINDOW_CHANGES; spiderIds.size > 0; size = WINDOW_CHANGES) {
    const isAhead = and(onlyId === undefined ? undefined : eq(spiderId, onlyId), lt(seq, beforeSeq));
    const window = await read(() =>
      db.select({ seq, change, at, itemId, spiderId }).from(changes).where(isAhead).orderBy(desc(seq)).limit(size),
    );
    yield* window.filter((row) => spiderIds.has(row.spiderId) && (kind === undefined || row.change === kind));
    const last = window[size - 1];
    if (!last) return;
    beforeSeq = last.seq;
    await letOthersRun();
    signal.throwIfAborted();
  }
}

async function valuesAround(connection: Connection, itemId: number, seq: number) {
  const { changes } = connection.tables;
  const found = await findItem(connection, itemId, {});
  const values = await valuesAt(connection, itemId, seq);
  const [row] = await connection.db.select({ previous: changes.previous }).from(changes).where(eq(changes.seq, seq));
  const earlier = row?.previous ? JSON.parse(wellFormedJson(row.previous)) : undefined;
  return found && values && { item: found.item, values, earlier };
}

/** One at a time, since each has the item's whole text. */
export async function* readHistory(connection: Connection, query: HistoryQuery): AsyncGenerator<HistoryEntry> {
  for await (const { itemId, ...change } of wantedChanges(connection, query)) {
    const around = await connection.read(() => valuesAround(connection, itemId, change.seq));
    if (around) yield { ...change, ...around };
  }
}
