import { and, eq, type SQL, sql } from "drizzle-orm";
import type { ImportedItem } from "../store.ts";
import type { Connection } from "./connection.ts";
import { itemWriter } from "./item-writer.ts";
import { placeholders, value } from "./placeholders.ts";

/** The run of a URL that no crawl here has met. */
const NO_RUN = 0;

/** Adds items that were stored elsewhere, as if a crawl had found them. Returns how many were not here yet. */
export async function importItems(
  connection: Connection,
  spiderId: number,
  imported: readonly ImportedItem[],
): Promise<number> {
  const {
    db,
    dialect,
    insertAll,
    tables: { items, urls },
  } = connection;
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
  let added = 0;
  for (const { key: wanted, item, scrapedAt, snapshot } of imported) {
    const [taken] = await findItem.execute({ key: wanted });
    // URLs that differ only in tracking parameters were separate items there, and none may be lost.
    const key = taken && taken.url !== item.url ? `${wanted} ${item.url}` : wanted;
    if (taken && (await findItem.execute({ key })).length > 0) continue;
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
    const urlId = (await findUrl.execute({ key }))[0]?.id ?? ((await insertAll(urls, [row]))[0] as number);
    const snapshotId = snapshot ? await writer.saveSnapshot(urlId, snapshot, scrapedAt) : null;
    await markKnown.execute({
      urlId,
      snapshotId,
      itemId: await writer.addItem(key, item, { urlId, snapshotId }, scrapedAt),
    });
    added++;
  }
  return added;
}
