// These writes all take turns, so each sees a set as the one before left it, and ids rise in the order of their commits.
import { setImmediate as letEventLoopTurn } from "node:timers/promises";
import { and, asc, eq, gt, gte, isNull, lt, sum } from "drizzle-orm";
import { now } from "../../../core/clock.ts";
import { KEEP_SCRAPES_MS, type ScrapeEnding, type ScrapeSet, type StoredScrapes } from "../../scrapes.ts";
import type { Connection } from "../connection.ts";
import { removeSomeExpired } from "./expiry.ts";
import { scrapeOrdering } from "./orders.ts";
import { scrapeSending } from "./sending.ts";
import { changeSet, hasExpired, isAsSeen, queueMessage, setWithId } from "./set-row.ts";
import { scrapeUrlOperations } from "./urls.ts";

/** Documents are read in parts of about this size, and other work has its turn between them. */
const PART_BYTES = 512 * 1024;
/** Each addition to a batch may bring its own. */
const MAX_WARNINGS = 20;

export function storedScrapes(connection: Connection): StoredScrapes {
  const { db, read, write } = connection;
  const { scrapeSets: sets, scrapeOrders: orders, scrapeDocuments, scrapeFailures: failures } = connection.tables;

  async function* documents(setId: number, { skip, end, maxBytes }: { skip: number; end: number; maxBytes: number }) {
    const { position, bytes, scrapeId, json } = scrapeDocuments;
    const between = (from: number, to: number) =>
      and(eq(scrapeDocuments.setId, setId), gte(position, from), lt(position, to));
    const sizes = await read(() =>
      db.select({ bytes }).from(scrapeDocuments).where(between(skip, end)).orderBy(asc(position)),
    );
    let totalBytes = 0;
    const fitting = sizes.filter((size, index) => {
      totalBytes += size.bytes;
      return index === 0 || totalBytes <= maxBytes;
    });
    let part = { from: skip, bytes: 0 };
    for (const [index, size] of fitting.entries()) {
      part.bytes += size.bytes;
      if (part.bytes < PART_BYTES && index < fitting.length - 1) continue;
      const partEnd = skip + index + 1;
      const where = between(part.from, partEnd);
      yield* await read(() => db.select({ scrapeId, json }).from(scrapeDocuments).where(where).orderBy(asc(position)));
      part = { from: partEnd, bytes: 0 };
      await letEventLoopTurn();
    }
  }

  async function end(set: ScrapeSet, { state, error }: ScrapeEnding): Promise<ScrapeSet> {
    const event = state === "completed" ? "completed" : "failed";
    const sending = await queueMessage(connection, set, event, { error: error ?? null });
    return changeSet(connection, set, { ...sending, state, error: error ?? null, expiresAt: now() + KEEP_SCRAPES_MS });
  }

  return {
    ...scrapeOrdering(connection),
    ...scrapeUrlOperations(connection),
    sending: scrapeSending(connection),
    documents,
    removeSomeExpired: () => removeSomeExpired(connection),

    async find(uuid) {
      const [set] = await read(() => db.select().from(sets).where(eq(sets.uuid, uuid)));
      return set && !hasExpired(set) ? set : undefined;
    },
    async open() {
      const columns = { id: sets.id, uuid: sets.uuid, kind: sets.kind, jobId: sets.jobId };
      // With `order by`, a database may walk all the ended sets in order, and not use the index.
      const open = await read(() => db.select(columns).from(sets).where(isNull(sets.expiresAt)));
      return open.sort((a, b) => a.id - b.id);
    },
    storedBytes: async () =>
      Number((await read(() => db.select({ bytes: sum(sets.bytes) }).from(sets)))[0]?.bytes ?? 0),
    optionsOf: async (id) => (await read(() => db.select().from(orders).where(eq(orders.id, id))))[0]?.options,
    failures: (setId, afterId, limit) =>
      read(() =>
        db
          .select()
          .from(failures)
          .where(and(eq(failures.setId, setId), gt(failures.id, afterId)))
          .orderBy(asc(failures.id))
          .limit(limit),
      ),

    async warn(seen, sentences) {
      if (sentences.length === 0) return;
      await write(undefined, async () => {
        const set = await setWithId(connection, seen.id);
        if (!isAsSeen(set, seen)) return;
        const warnings = [...new Set([...set.warnings, ...sentences])].slice(0, MAX_WARNINGS);
        await changeSet(connection, set, { warnings });
      });
    },
    end: (seen, decide) =>
      write(undefined, async () => {
        const set = await setWithId(connection, seen.id);
        const ending = isAsSeen(set, seen) && decide(set);
        return set && ending ? end(set, ending) : set;
      }),
  };
}
