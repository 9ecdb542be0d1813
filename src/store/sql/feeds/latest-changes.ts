// A feed's order: items by their latest change, so that an old item which changes comes to the top again.
import { and, desc, eq, inArray, lt, max, sql } from "drizzle-orm";
import { loopSharer } from "../../../core/share-loop.ts";
import type { LatestChange } from "../../feeds.ts";
import type { Connection } from "../connection.ts";
import { isLatestOfItem } from "../items/change-feed.ts";

const BATCH_ROWS = 500;

export async function* latestOfSpider(
  connection: Connection,
  spiderId: number,
  beforeSeq: number,
): AsyncGenerator<LatestChange> {
  const { db, read } = connection;
  const { changes } = connection.tables;
  const letOthersRun = loopSharer();
  // As a condition, this would let one statement pass over any number of outdated changes.
  const isLatest = sql`case when ${isLatestOfItem(connection)} then 1 else 0 end`.mapWith(Number);
  const batchBefore = (seq: number) =>
    db
      .select({ seq: changes.seq, itemId: changes.itemId, at: changes.at, isLatest })
      .from(changes)
      .where(and(eq(changes.spiderId, spiderId), lt(changes.seq, seq)))
      .orderBy(desc(changes.seq))
      .limit(BATCH_ROWS);
  for (let before = beforeSeq; ; await letOthersRun()) {
    const batch = await read(() => batchBefore(before));
    yield* batch.filter(({ isLatest }) => isLatest);
    const last = batch[BATCH_ROWS - 1];
    if (!last) return;
    before = last.seq;
  }
}

export async function* latestOfItems(
  { db, read, tables: { changes } }: Connection,
  itemIds: readonly number[],
  beforeSeq: number,
): AsyncGenerator<LatestChange> {
  const letOthersRun = loopSharer();
  const latest: number[] = [];
  for (let from = 0; from < itemIds.length; from += BATCH_ROWS) {
    const isInBatch = inArray(changes.itemId, itemIds.slice(from, from + BATCH_ROWS));
    const batch = await read(() =>
      db
        .select({ seq: max(changes.seq) })
        .from(changes)
        .where(isInBatch)
        .groupBy(changes.itemId),
    );
    for (const { seq } of batch) if (seq !== null && seq < beforeSeq) latest.push(seq);
    await letOthersRun();
  }
  const columns = { seq: changes.seq, itemId: changes.itemId, at: changes.at };
  for (const seq of latest.sort((a, b) => b - a))
    yield* await read(() => db.select(columns).from(changes).where(eq(changes.seq, seq)));
}
