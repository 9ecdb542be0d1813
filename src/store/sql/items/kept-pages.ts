import { and, asc, eq, gt, sql } from "drizzle-orm";
import type { Outcome } from "../../../core/outcomes.ts";
import type { KeptSnapshot } from "../../snapshot.ts";
import type { KeptPage } from "../../store.ts";
import type { Connection } from "../connection.ts";

const BATCH_PAGES = 500;

/** Each URL's latest snapshot, with what came of it. */
export async function* keptPages(connection: Connection, spiderId: number): AsyncGenerator<KeptPage> {
  const { items, snapshots, urls } = connection.tables;
  let after = 0;
  for (;;) {
    const batch = await connection.read(() =>
      connection.db
        .select({
          snapshotId: snapshots.id,
          url: snapshots.url,
          outcome: sql<Outcome>`${urls.outcome}`,
          reason: urls.reason,
          itemId: urls.itemId,
          source: items.source,
          chars: sql<number>`coalesce(length(${items.content}), 0)`,
        })
        .from(snapshots)
        .innerJoin(urls, and(eq(urls.id, snapshots.urlId), eq(urls.snapshotId, snapshots.id)))
        .leftJoin(items, eq(items.id, urls.itemId))
        // The plus keeps SQLite on the primary key, instead of sorting the spider's rows for each batch.
        .where(and(sql`+${snapshots.spiderId} = ${spiderId}`, gt(snapshots.id, after)))
        .orderBy(asc(snapshots.id))
        .limit(BATCH_PAGES),
    );
    yield* batch;
    if (batch.length < BATCH_PAGES) return;
    after = batch.at(-1)?.snapshotId ?? after;
  }
}

export async function keptSnapshot(
  { db, tables: { snapshots } }: Connection,
  snapshotId: number,
): Promise<KeptSnapshot | undefined> {
  return (await db.select().from(snapshots).where(eq(snapshots.id, snapshotId)))[0];
}
