// Writes snapshots, and which page each item came from, inside the caller's transaction.
import { and, eq, not, sql } from "drizzle-orm";
import type { PackedSnapshot } from "../../snapshot.ts";
import { value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";

export interface SourcePage {
  urlId: number;
  snapshotId: number | null;
}

interface KeptSnapshots {
  urlId: number;
  ids: number[];
}

export function pageWriter({ db, dialect, buffer, tables }: BufferedConnection, spiderId: number) {
  const { itemPages, rowPages, snapshots } = tables;
  const findSources = db
    .select()
    .from(itemPages)
    .where(and(dialect.numberIn(itemPages.itemId, value("itemIds")), eq(sql`+${itemPages.position}`, 0)))
    .prepare();
  const usedByRows = db
    .select({ one: sql`1` })
    .from(rowPages)
    .where(and(eq(rowPages.urlId, snapshots.urlId), eq(rowPages.snapshotId, snapshots.id)));
  const deleteOthers = db
    .delete(snapshots)
    .where(
      and(
        dialect.within(snapshots.spiderId, spiderId),
        dialect.numberIn(snapshots.urlId, value("urlIds")),
        not(dialect.numberIn(snapshots.id, value("keptIds"))),
        // As a value the subquery is run for each snapshot, and never becomes a join that reads all the pages of rows.
        sql`(${usedByRows}) is null`,
      ),
    )
    .prepare();

  const sources = buffer.lookup([itemPages], async (itemIds: number[]) => {
    const found = await findSources.execute({ itemIds: dialect.list(itemIds) });
    return found.map((page): [number, SourcePage] => [page.itemId, page]);
  });
  const keepOnly = buffer.gathering(snapshots, (kept: KeptSnapshots[]) => {
    const lastByUrl = new Map(kept.map(({ urlId, ids }) => [urlId, ids]));
    return deleteOthers.execute({
      urlIds: dialect.list([...lastByUrl.keys()]),
      keptIds: dialect.list([...lastByUrl.values()].flat()),
    });
  });

  return {
    async saveSnapshot(urlId: number, snapshot: PackedSnapshot, now: string): Promise<number> {
      const row = { spiderId, urlId, createdAt: now, ...snapshot, pinned: Number(snapshot.pinned) };
      return (await buffer.insertWithIds(snapshots, [row]))[0] as number;
    },

    setSource(itemId: number, { urlId, snapshotId }: SourcePage): void {
      buffer.put(itemPages, itemId, { itemId, position: 0, urlId, snapshotId }, ["itemId", "position"]);
      sources.set(itemId, { urlId, snapshotId });
    },

    /** A URL keeps its latest snapshot, and the one that its item or its rows came from. */
    async dropOlderSnapshots(urlId: number, latestId: number, itemId: number | null): Promise<void> {
      const source = itemId === null ? undefined : await sources.get(itemId);
      const ofItem = source?.urlId === urlId ? source.snapshotId : null;
      keepOnly({ urlId, ids: [latestId, ofItem ?? latestId] });
    },
  };
}
