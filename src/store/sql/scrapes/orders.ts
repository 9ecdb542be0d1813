// Takes on what a caller asks for: a new set, or more URLs for a batch.
import { count, eq, isNull } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { NewScrapeSet, ScrapeOrder, ScrapeSet, StoredScrapes } from "../../scrapes.ts";
import type { Connection } from "../connection.ts";
import { changeSet, hasExpired, queueMessage, setWithId } from "./set-row.ts";
import { insertUrls } from "./urls.ts";

export function scrapeOrdering(connection: Connection): Pick<StoredScrapes, "add" | "append"> {
  const { db, write } = connection;
  const { scrapeOrders, scrapeSets } = connection.tables;

  async function isRepeated({ idempotencyKey }: ScrapeOrder): Promise<boolean> {
    if (idempotencyKey === null) return false;
    const hasKey = eq(scrapeOrders.idempotencyKey, idempotencyKey);
    return (await db.select({ id: scrapeOrders.id }).from(scrapeOrders).where(hasKey)).length > 0;
  }

  async function countOpen(): Promise<number> {
    const [open] = await db.select({ count: count() }).from(scrapeSets).where(isNull(scrapeSets.expiresAt));
    return open?.count ?? 0;
  }

  async function addOrder(set: ScrapeSet, { urls, idempotencyKey, options }: ScrapeOrder, more: Partial<ScrapeSet>) {
    const order = { setId: set.id, idempotencyKey, options: JSON.stringify(options) };
    const [orderId] = await connection.insertAll(scrapeOrders, [order]);
    const counts = await insertUrls(connection, set, orderId as number, urls);
    return changeSet(connection, set, { ...counts, ...more });
  }

  async function add(given: NewScrapeSet, order: ScrapeOrder, maxOpen: number) {
    if (await isRepeated(order)) return "repeated_key";
    if ((await countOpen()) >= maxOpen) return "too_many_sets";
    const row = { ...given, state: "scraping", createdAt: nowInIso() } as const;
    const set = (await db.insert(scrapeSets).values(row).returning())[0] as ScrapeSet;
    return addOrder(set, order, await queueMessage(connection, set, "started"));
  }

  async function append(setId: number, order: ScrapeOrder, jobId: string, maxOpen: number) {
    const set = await setWithId(connection, setId);
    if (!set || hasExpired(set)) return "gone";
    if (await isRepeated(order)) return "repeated_key";
    if (set.state === "cancelled") return "cancelled";
    if (set.urls + order.urls.length > set.maxUrls) return "too_many_urls";
    if (set.state === "scraping") return addOrder(set, order, {});
    if ((await countOpen()) >= maxOpen) return "too_many_sets";
    return addOrder(set, order, { state: "scraping", error: null, expiresAt: null, jobId });
  }

  return {
    add: (...asked) => write(undefined, () => add(...asked)),
    append: (...asked) => write(undefined, () => append(...asked)),
  };
}
