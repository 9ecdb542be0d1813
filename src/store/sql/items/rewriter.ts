// Gives `reextract` a spider's kept pages, and stores the items that it makes of them.
import { and, asc, eq, gt, inArray, isNotNull, isNull, or, sql } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { Route } from "../../../spider/routing.ts";
import { isNextPage } from "../../request-kinds.ts";
import type { KeptSnapshot } from "../../snapshot.ts";
import type { KeptForRewrite, Rewriter } from "../../store.ts";
import type { Connection, Unlock } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";
import { buffered } from "../write-buffer.ts";
import { itemColumns } from "./item-columns.ts";
import { itemWriter } from "./item-writer.ts";
import { keptSnapshot } from "./kept-pages.ts";

const BATCH_PAGES = 50;

/** A page past a listing's end may repeat the rows of the last one. */
const isWithinListing = ({ reason, route }: { reason: string | null; route: Route | null }) =>
  reason !== "no_rows" || !isNextPage(route?.extra);

export function rewriter(unbuffered: Connection, spiderId: number, unlock: Unlock): Rewriter {
  const connection = buffered(unbuffered);
  const { db, dialect, buffer, tables, read, write } = connection;
  const { itemPages, items, rowPages, snapshots, urls } = tables;
  const writer = itemWriter(connection, spiderId, null);
  // A URL that has an item, but not under its own key, is only another address of that item.
  const isNoCopy = or(isNotNull(items.id), isNull(urls.itemId));
  // The item that a page gave as a whole is removed when its rows take that item's place.
  const isLive = or(and(isNull(items.removedAt), isNoCopy), isNotNull(rowPages.urlId));
  const selectBatch = (urlIds: readonly number[] | undefined) =>
    db
      .select({
        urlId: urls.id,
        key: urls.key,
        rule: urls.rule,
        reason: urls.reason,
        route: urls.route,
        latest: snapshots,
        item: itemColumns(tables),
        itemSnapshotId: sql<number | null>`coalesce(${rowPages.snapshotId}, ${itemPages.snapshotId})`.mapWith(Number),
      })
      .from(urls)
      .innerJoin(snapshots, eq(snapshots.id, urls.snapshotId))
      .leftJoin(items, and(dialect.within(items.spiderId, spiderId), dialect.keyIs(items.key, urls.key)))
      .leftJoin(itemPages, and(eq(itemPages.itemId, items.id), eq(itemPages.position, 0)))
      .leftJoin(rowPages, eq(rowPages.urlId, urls.id))
      // The plus keeps SQLite on the primary key, instead of sorting the spider's rows for each batch.
      .where(
        and(
          sql`+${urls.spiderId} = ${spiderId}`,
          gt(urls.id, value("after")),
          isLive,
          urlIds && inArray(urls.id, [...urlIds]),
        ),
      )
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

  /** A page's latest snapshot, and the one that its item or its rows came from if that is an older one. */
  async function snapshotsOf(
    latest: KeptSnapshot,
    itemSnapshotId: number | null,
  ): Promise<KeptForRewrite["snapshots"]> {
    if (itemSnapshotId === null || itemSnapshotId === latest.id) return [latest];
    const older = await read(() => keptSnapshot(connection, itemSnapshotId));
    return older ? [latest, older] : [latest];
  }

  return {
    async *batches(urlIds) {
      const batchAfter = selectBatch(urlIds);
      let after = 0;
      for (;;) {
        const rows = await read(() => batchAfter.execute({ after }));
        if (rows.length === 0) return;
        const pages: KeptForRewrite[] = [];
        for (const { latest, item, itemSnapshotId, reason, route, ...page } of rows.filter(isWithinListing)) {
          pages.push({
            ...page,
            item: item?.removed_at === null ? item : undefined,
            snapshots: await snapshotsOf(latest, itemSnapshotId),
          });
        }
        yield pages;
        after = rows.at(-1)?.urlId ?? after;
      }
    },
    save: (results) =>
      write(spiderId, () =>
        buffer.during(async () => {
          const now = nowInIso();
          for (const { page, snapshotId, item, attempts } of results) {
            const { key, urlId } = page;
            const { itemId } = await writer.saveItem(key, item, { urlId, snapshotId }, now);
            // A URL's outcome is that of its latest fetch, which an item from an older snapshot does not change.
            const isFromLatest = snapshotId === page.snapshots[0]?.id;
            const extraction = attempts?.length ? JSON.stringify(attempts) : null;
            if (isFromLatest) await markStored.execute({ urlId, itemId, extraction });
          }
        }),
      ),
    close: unlock,
  };
}
