import { and, desc, eq, gt, inArray } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { HeldCopy, StoredCopies } from "../../copies.ts";
import type { Connection } from "../connection.ts";

/** Each new copy reads the size of every other. */
const MAX_COPIES = 500;

function rowOf({ snapshot: { url, createdAt, charset, body, rendered, extras }, ...copy }: HeldCopy) {
  const size = [body, rendered, extras, copy.document].reduce((sum, blob) => sum + (blob?.length ?? 0), 0);
  return { ...copy, size, url, createdAt, charset, body, rendered, extras };
}

export function storedCopies({ db, tables, read, write }: Connection): StoredCopies {
  const { itemPages, pageCopies, rowPages, rowSightings, urls } = tables;
  const isHeld = (key: string) => and(eq(pageCopies.key, key), gt(pageCopies.expiresAt, nowInIso()));

  async function makeRoom(freeBytes: number): Promise<void> {
    const { key, size, expiresAt } = pageCopies;
    const newestFirst = await db.select({ key, size, expiresAt }).from(pageCopies).orderBy(desc(expiresAt));
    const now = nowInIso();
    let left = freeBytes;
    const dropped = newestFirst.flatMap((held, newer) => {
      left -= held.size;
      return held.expiresAt <= now || left < 0 || newer + 1 >= MAX_COPIES ? held.key : [];
    });
    if (dropped.length > 0) await db.delete(pageCopies).where(inArray(key, dropped));
  }

  async function pageOfItem(itemId: number) {
    const { url, rule } = urls;
    const [ofRow] = await db
      .select({ url, rule, snapshotId: rowPages.snapshotId })
      .from(rowSightings)
      .innerJoin(rowPages, eq(rowPages.urlId, rowSightings.urlId))
      .innerJoin(urls, eq(urls.id, rowSightings.urlId))
      .where(eq(rowSightings.itemId, itemId))
      .orderBy(desc(rowSightings.showsItem), desc(rowSightings.runId))
      .limit(1);
    if (ofRow) return ofRow;
    const [own] = await db
      .select({ url, rule, snapshotId: itemPages.snapshotId })
      .from(itemPages)
      .innerJoin(urls, eq(urls.id, itemPages.urlId))
      .where(and(eq(itemPages.itemId, itemId), eq(itemPages.position, 0)));
    return own;
  }

  return {
    hold: (copy, maxBytes) =>
      write(undefined, async () => {
        const row = rowOf(copy);
        await makeRoom(maxBytes - row.size);
        await db.insert(pageCopies).values(row);
      }),
    async snapshotOf(key) {
      const { url, createdAt, charset, body, rendered, extras } = pageCopies;
      const columns = { url, createdAt, charset, body, rendered, extras };
      const [row] = await read(() => db.select(columns).from(pageCopies).where(isHeld(key)));
      return row && { ...row, codec: "gzip", pinned: false };
    },
    async documentOf(key) {
      const [row] = await read(() => db.select({ document: pageCopies.document }).from(pageCopies).where(isHeld(key)));
      return row?.document;
    },
    pageOfItem: (itemId) => read(() => pageOfItem(itemId)),
  };
}
