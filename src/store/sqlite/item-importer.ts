import { and, eq } from "drizzle-orm";
import { dateInUtc, hashValues } from "../item-values.ts";
import type { ImportedItem } from "../store.ts";
import type { Connection } from "./connection.ts";
import { duplicateMarker } from "./duplicates.ts";
import { placeholders, value } from "./placeholders.ts";
import { changes, itemPages, items, snapshots, urls } from "./schema.ts";

/** The run of a URL that no crawl here has met. */
const NO_RUN = 0;

/** Adds items that were stored elsewhere, as if a crawl had found them. Returns how many were not here yet. */
export function importItems(connection: Connection, spiderId: number, imported: readonly ImportedItem[]): number {
  const { db } = connection;
  const duplicates = duplicateMarker(connection, spiderId);
  const find = db
    .select({ url: items.url })
    .from(items)
    .where(and(eq(items.spiderId, spiderId), eq(items.key, value("key"))))
    .prepare();
  const columns = placeholders(
    "key",
    "url",
    "source",
    "hash",
    "scrapedAt",
    "extractedAt",
    "publishedDate",
    "publishedUtc",
    "title",
    "author",
    "content",
    "metadata",
  );
  const addItem = db
    .insert(items)
    .values({ spiderId, ...columns })
    .prepare();
  const addChange = db
    .insert(changes)
    .values({ spiderId, change: "new", ...placeholders("itemId", "at") })
    .prepare();
  const addUrl = db
    .insert(urls)
    .values({
      spiderId,
      depth: 0,
      seenRunId: NO_RUN,
      firstRunId: NO_RUN,
      outcome: "stored",
      known: true,
      ...placeholders("key", "url", "firstSeenAt", "itemId"),
    })
    .onConflictDoUpdate({ target: [urls.spiderId, urls.key], set: { known: true, ...placeholders("itemId") } })
    .returning({ id: urls.id })
    .prepare();
  const addPage = db
    .insert(itemPages)
    .values({ position: 0, ...placeholders("itemId", "urlId", "snapshotId") })
    .prepare();
  let added = 0;
  for (const { key: wanted, item, scrapedAt, snapshot } of imported) {
    // URLs that differ only in tracking parameters were separate items there, and none may be lost.
    const key = [wanted, `${wanted} ${item.url}`].find(
      (candidate) => (find.get({ key: candidate })?.url ?? item.url) === item.url,
    ) as string;
    if (find.get({ key })) continue;
    const dates = {
      scrapedAt,
      extractedAt: item.extracted_at,
      publishedDate: item.published_date,
      publishedUtc: dateInUtc(item.published_date),
    };
    const itemId = Number(
      addItem.run({ ...item, ...dates, key, hash: hashValues(item), metadata: JSON.stringify(item.metadata) })
        .lastInsertRowid,
    );
    const urlId = addUrl.get({ key, url: item.url, firstSeenAt: scrapedAt, itemId })?.id as number;
    const snapshotId =
      snapshot &&
      db
        .insert(snapshots)
        .values({ ...snapshot, spiderId, urlId, createdAt: scrapedAt })
        .returning({ id: snapshots.id })
        .get().id;
    if (snapshotId !== undefined) db.update(urls).set({ snapshotId }).where(eq(urls.id, urlId)).run();
    addPage.run({ itemId, urlId, snapshotId: snapshotId ?? null });
    addChange.run({ itemId, at: scrapedAt });
    duplicates.mark(itemId, item.content);
    added++;
  }
  return added;
}
