import { and, eq, type SQL, sql } from "drizzle-orm";
import type { ImportedItem } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";
import { buffered } from "../write-buffer.ts";
import { itemWriter } from "./item-writer.ts";

/** The run of a URL that no crawl here has met. */
const NO_RUN = 0;

/** Adds items that were stored elsewhere, as if a crawl had found them. Returns how many were not here yet. */
export async function importItems(
  unbuffered: Connection,
  spiderId: number,
  imported: readonly ImportedItem[],
): Promise<number> {
  const connection = buffered(unbuffered);
  const { db, dialect, buffer, insertAll, tables } = connection;
  const { items, urls } = tables;
  const writer = itemWriter(connection, spiderId, null);
  const byKey = (table: typeof items | typeof urls, ofSpider: SQL) =>
    db
      .select({ id: table.id, url: table.url })
      .from(table)
      .where(and(ofSpider, dialect.keyIs(table.key, value("key"))))
      .prepare();
  const findItem = byKey(items, dialect.within(items.spiderId, spiderId));
  const findUrl = byKey(urls, eq(urls.spiderId, spiderId));
  const markKnown = db
    .update(urls)
    .set({
      known: true,
      ...placeholders("itemId"),
      snapshotId: sql`coalesce(${value("snapshotId")}, ${urls.snapshotId})`,
    })
    .where(eq(urls.id, value("urlId")))
    .prepare();

  /** The key to store an item under. Nothing if it has been imported before. */
  async function freeKeyFor({ key, item }: ImportedItem): Promise<string | undefined> {
    await buffer.flush([items]);
    const [occupant] = await findItem.execute({ key });
    if (!occupant) return key;
    if (occupant.url === item.url) return undefined;
    // URLs that differ only in tracking parameters were separate items there, and none may be lost.
    const longerKey = `${key} ${item.url}`;
    const [twin] = await findItem.execute({ key: longerKey });
    return twin ? undefined : longerKey;
  }

  async function urlIdFor(key: string, { item, scrapedAt }: ImportedItem): Promise<number> {
    const [known] = await findUrl.execute({ key });
    if (known) return known.id;
    const row = {
      spiderId,
      key,
      url: item.url,
      depth: 0,
      firstSeenAt: scrapedAt,
      seenRunId: NO_RUN,
      firstRunId: NO_RUN,
      outcome: "stored",
    };
    const [urlId] = await insertAll(urls, [row]);
    return urlId as number;
  }

  return buffer.during(async () => {
    let added = 0;
    for (const entry of imported) {
      const key = await freeKeyFor(entry);
      if (key === undefined) continue;
      const { item, scrapedAt, snapshot } = entry;
      const urlId = await urlIdFor(key, entry);
      const snapshotId = snapshot ? await writer.saveSnapshot(urlId, snapshot, scrapedAt) : null;
      const itemId = await writer.addItem(key, item, { urlId, snapshotId }, scrapedAt);
      await markKnown.execute({ urlId, snapshotId, itemId });
      added++;
    }
    return added;
  });
}
