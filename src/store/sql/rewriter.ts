import { and, asc, eq, gt, isNotNull, isNull, or, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { KeptForRewrite, Rewriter } from "../store.ts";
import type { Connection, Unlock } from "./connection.ts";
import { itemColumns } from "./item-reader.ts";
import { itemWriter } from "./item-writer.ts";
import { keptSnapshot } from "./kept-pages.ts";
import { placeholders, value } from "./placeholders.ts";

const BATCH_PAGES = 50;

export function rewriter(connection: Connection, spiderId: number, unlock: Unlock): Rewriter {
  const { db, dialect, tables, read, write } = connection;
  const { itemPages, items, snapshots, urls } = tables;
  const writer = itemWriter(connection, spiderId, null);
  // Not another address of an item, and not an item whose page is gone.
  const isLive = and(isNull(items.removedAt), or(isNotNull(items.id), isNull(urls.itemId)));
  const batchAfter = db
    .select({
      urlId: urls.id,
      key: urls.key,
      rule: urls.rule,
      latest: snapshots,
      item: itemColumns(tables),
      itemSnapshotId: itemPages.snapshotId,
    })
    .from(urls)
    .innerJoin(snapshots, eq(snapshots.id, urls.snapshotId))
    .leftJoin(items, and(dialect.within(items.spiderId, spiderId), dialect.keyIs(items.key, urls.key)))
    .leftJoin(itemPages, and(eq(itemPages.itemId, items.id), eq(itemPages.position, 0)))
    // The plus keeps SQLite on the primary key, instead of sorting the spider's rows for each batch.
    .where(and(sql`+${urls.spiderId} = ${spiderId}`, gt(urls.id, value("after")), isLive))
    .orderBy(asc(urls.id))
    .limit(BATCH_PAGES)
    .prepare();
  const markStored = db
    .update(urls)
    .set({
      outcome: "stored",
      reason: null,
      message: null,
      known: true,
      failures: 0,
      dueAt: null,
      ...placeholders("itemId", "extraction"),
    })
    .where(eq(urls.id, value("urlId")))
    .prepare();
  return {
    async *batches() {
      for (let after = 0; ; ) {
        const rows = await read(() => batchAfter.execute({ after }));
        if (rows.length === 0) return;
        yield Promise.all(
          rows.map(async ({ latest, item, itemSnapshotId, ...page }): Promise<KeptForRewrite> => {
            const older =
              itemSnapshotId === null || itemSnapshotId === latest.id
                ? undefined
                : await read(() => keptSnapshot(connection, itemSnapshotId));
            return { ...page, item: item ?? undefined, snapshots: older ? [latest, older] : [latest] };
          }),
        );
        after = rows.at(-1)?.urlId ?? after;
      }
    },
    save: (results) =>
      write(spiderId, async () => {
        const now = nowInIso();
        for (const { page, snapshotId, item, attempts } of results) {
          const { itemId } = await writer.saveItem(page.key, item, { urlId: page.urlId, snapshotId }, now);
          if (snapshotId === page.snapshots[0]?.id)
            await markStored.execute({
              urlId: page.urlId,
              itemId,
              extraction: attempts?.length ? JSON.stringify(attempts) : null,
            });
        }
      }),
    close: unlock,
  };
}
