// The journal is the day's JSONL. Its cursor is the place in the change feed up to which it has been written.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, gt, gte, lte, max, min, ne } from "drizzle-orm";
import { codeOf } from "../../../core/errors.ts";
import type { JournalCursor, JournalWork } from "../../journal.ts";
import type { Connection, SpiderName, Unlock } from "../connection.ts";

const READER = "journal";
const LOCK_POLL_MS = 250;
const BATCH_CHANGES = 2000;

const cursorOf = ({ tables: { feedCursors } }: Connection, spiderId: number) =>
  and(eq(feedCursors.spiderId, spiderId), eq(feedCursors.reader, READER));

async function lastSeq({ db, tables: { changes } }: Connection, spiderId: number): Promise<number> {
  const [last] = await db
    .select({ seq: max(changes.seq) })
    .from(changes)
    .where(eq(changes.spiderId, spiderId));
  return last?.seq ?? 0;
}

/**
 * Gives the spider a cursor if it has none, inside the caller's transaction.
 * Earlier releases kept no cursor. All that they stored counts as written, except what a resumed run still owes.
 */
export async function ensureJournalCursor(connection: Connection, spiderId: number, runId: number) {
  const { db, tables } = connection;
  const { changes, feedCursors, runs } = tables;
  const [cursor] = await db.select().from(feedCursors).where(cursorOf(connection, spiderId));
  if (cursor) return cursor;
  const [unwritten] = await db
    .select({ first: min(changes.seq) })
    .from(changes)
    .innerJoin(runs, eq(runs.id, changes.runId))
    .where(and(eq(changes.spiderId, spiderId), eq(runs.id, runId), gt(changes.seq, runs.journaledSeq)));
  const seq = unwritten?.first ? unwritten.first - 1 : await lastSeq(connection, spiderId);
  const created = { spiderId, reader: READER, seq, pending: null };
  await db.insert(feedCursors).values(created);
  return created;
}

/** The items that a run, or any later one, stored or found unchanged. */
function itemsFromRunOn({ db, tables: { items, runs } }: Connection, spiderId: number, firstRunId: number) {
  return db
    .select({ id: items.id })
    .from(runs)
    .innerJoin(items, eq(items.runId, runs.id))
    .where(and(eq(runs.spiderId, spiderId), gte(runs.id, firstRunId)));
}

/**
 * The items that runs have added or changed between two places in the feed. Changes that were made outside any run, by
 * `reextract` or a transfer, are not a crawl's and are left out.
 */
async function* changedItems(
  { db, tables: { changes, runs } }: Connection,
  spiderId: number,
  after: number,
  through: number,
) {
  let last: number | undefined = after;
  while (last !== undefined) {
    const batch: { id: number; seq: number }[] = await db
      .select({ id: changes.itemId, seq: changes.seq })
      .from(changes)
      .innerJoin(runs, eq(runs.id, changes.runId))
      .where(
        and(
          eq(changes.spiderId, spiderId),
          gt(changes.seq, last),
          lte(changes.seq, through),
          gt(changes.seq, runs.journaledSeq),
          ne(changes.change, "removed"),
        ),
      )
      .orderBy(changes.seq)
      .limit(BATCH_CHANGES);
    yield batch;
    last = batch[BATCH_CHANGES - 1]?.seq;
  }
}

/** The items that have yet to be written, newest first, and the place in the feed that they reach. */
async function owedItems(connection: Connection, spiderId: number, after: number, { wholeFromRun }: JournalWork) {
  const through = await lastSeq(connection, spiderId);
  const fetched = wholeFromRun === undefined ? [] : await itemsFromRunOn(connection, spiderId, wholeFromRun);
  const ids = new Set(fetched.map(({ id }) => id));
  for await (const batch of changedItems(connection, spiderId, after, through)) for (const { id } of batch) ids.add(id);
  return { ids: [...ids].sort((a, b) => b - a), through };
}

/**
 * The next crawl may start, and even end, while this one writes the journal. So the journal has a lock of its own, which
 * is taken like a spider's, under the spider's negated id.
 */
async function waitForLock({ lockSpider }: Connection, { id, name }: SpiderName): Promise<Unlock> {
  for (;;) {
    try {
      return await lockSpider({ id: -id, name });
    } catch (error) {
      if (codeOf(error) !== "already_running") throw error;
      await sleep(LOCK_POLL_MS);
    }
  }
}

export async function openJournal(connection: Connection, spider: SpiderName, runId: number): Promise<JournalCursor> {
  const { db, tables, read, write } = connection;
  const { feedCursors, runs } = tables;
  const close = await waitForLock(connection, spider);
  const cursor = await write(spider.id, () => ensureJournalCursor(connection, spider.id, runId)).catch(
    async (error) => {
      await close();
      throw error;
    },
  );
  const work = (cursor.pending as JournalWork | null) ?? { folders: {}, keyOwners: [] };
  let { seq } = cursor;
  return {
    work,
    close,
    owed: () => read(() => owedItems(connection, spider.id, seq, work)),
    async save(through = seq) {
      await write(spider.id, () =>
        db.update(feedCursors).set({ seq: through, pending: work }).where(cursorOf(connection, spider.id)),
      );
      seq = through;
    },
    passOver: (passedRunId) =>
      write(spider.id, async () => {
        const journaledSeq = await lastSeq(connection, spider.id);
        await db.update(runs).set({ journaledSeq }).where(eq(runs.id, passedRunId));
      }),
  };
}
