// A set's URLs: which wait, and what became of each.
import { and, asc, eq, inArray, min, notInArray } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type {
  NewScrapeUrl,
  ScrapedUrl,
  ScrapeFault,
  ScrapeSet,
  ScrapeUrl,
  SeenSet,
  StoredScrapes,
} from "../../scrapes.ts";
import type { Connection } from "../connection.ts";
import { changeSet, isAsSeen, queueMessage, setWithId } from "./set-row.ts";

/** Call it inside `write`. Gives the set's new counts, for the caller to store. */
export async function insertUrls(
  connection: Connection,
  set: ScrapeSet,
  orderId: number,
  urls: readonly NewScrapeUrl[],
) {
  const rows = urls.map(({ url, host, key, depth }) => ({
    setId: set.id,
    orderId,
    state: "waiting",
    url,
    host,
    key,
    depth,
  }));
  await connection.insertAll(connection.tables.scrapeUrls, rows);
  return { urls: set.urls + urls.length, waiting: set.waiting + urls.length };
}

type UrlOperations = Pick<StoredScrapes, "waitingHosts" | "nextUrl" | "addUrls" | "recordPage" | "recordFailure">;

export function scrapeUrlOperations(connection: Connection): UrlOperations {
  const { db, read, write } = connection;
  const { scrapeUrls: urls, scrapeDocuments, scrapeFailures } = connection.tables;
  const isWaitingIn = (setId: number) => and(eq(urls.setId, setId), eq(urls.state, "waiting"));
  const withKeys = (set: SeenSet, keys: string[]) =>
    db
      .select({ id: urls.id, key: urls.key, state: urls.state })
      .from(urls)
      .where(and(inArray(urls.key, keys), eq(urls.setId, set.id)));

  async function addUrls(seen: SeenSet, orderId: number, found: readonly NewScrapeUrl[]): Promise<boolean> {
    const set = await setWithId(connection, seen.id);
    if (!isAsSeen(set, seen)) return true;
    const byKey = new Map<string | null, NewScrapeUrl>();
    for (const url of found) if (!byKey.has(url.key)) byKey.set(url.key, url);
    for (const { key } of await withKeys(set, [...byKey.keys()] as string[])) byKey.delete(key);
    const fitting = [...byKey.values()].slice(0, Math.max(set.maxUrls - set.urls, 0));
    if (fitting.length > 0) await changeSet(connection, set, await insertUrls(connection, set, orderId, fitting));
    return fitting.length === byKey.size;
  }

  /** Takes the URL out of the line, and stores the changes that `record` gives. A URL that has left it already is passed over. */
  function settle(
    seen: SeenSet,
    url: ScrapeUrl,
    state: "done" | "failed",
    record: (set: ScrapeSet) => Promise<Partial<ScrapeSet>>,
  ): Promise<ScrapeSet | undefined> {
    return write(undefined, async () => {
      const set = await setWithId(connection, seen.id);
      if (!isAsSeen(set, seen)) return undefined;
      if (set.documents >= set.maxDocuments) return set;
      const isStillWaiting = and(eq(urls.id, url.id), eq(urls.state, "waiting"));
      const taken = await db.update(urls).set({ state }).where(isStillWaiting).returning({ id: urls.id });
      if (taken.length === 0) return set;
      const waiting = set.waiting - 1;
      return changeSet(connection, set, { waiting, ...(await record({ ...set, waiting })) });
    });
  }

  /** Marks the URL at which a redirect ended as done, and gives the state that it had. */
  async function markLanding(set: ScrapeSet, orderId: number, landed: NewScrapeUrl) {
    const [known] = await withKeys(set, [landed.key as string]);
    if (known) await db.update(urls).set({ state: "done" }).where(eq(urls.id, known.id));
    else await db.insert(urls).values({ ...landed, setId: set.id, orderId, state: "done" });
    return known?.state;
  }

  async function recordPage(set: ScrapeSet, url: ScrapeUrl, { document, landed, isStart }: ScrapedUrl) {
    const stateAtLanding = landed && landed.key !== url.key && (await markLanding(set, url.orderId, landed));
    const changes = {
      waiting: set.waiting - Number(stateAtLanding === "waiting"),
      ...(isStart && { landedUrl: landed?.url ?? url.url }),
    };
    if (!document || stateAtLanding === "done") return changes;
    const position = set.documents;
    const bytes = Buffer.byteLength(document.json);
    await connection.insertAll(scrapeDocuments, [{ setId: set.id, position, bytes, ...document }]);
    const sending = await queueMessage(connection, set, "page", { position });
    return { ...changes, ...sending, documents: position + 1, bytes: set.bytes + bytes };
  }

  async function recordFailure(set: ScrapeSet, { url }: ScrapeUrl, { code, message }: ScrapeFault) {
    await connection.insertAll(scrapeFailures, [{ setId: set.id, at: nowInIso(), url, code, message }]);
    const sending = await queueMessage(connection, set, "page", { error: `${url}: ${message}` });
    return { ...sending, failures: set.failures + 1 };
  }

  async function nextUrl(setId: number, host: string, except: readonly number[]) {
    const isWanted = and(isWaitingIn(setId), eq(urls.host, host), notInArray(urls.id, [...except]));
    return (await db.select().from(urls).where(isWanted).orderBy(asc(urls.depth), asc(urls.id)).limit(1))[0];
  }

  return {
    waitingHosts: (setId) =>
      read(() =>
        db
          .select({ host: urls.host, depth: min(urls.depth).mapWith(Number) })
          .from(urls)
          .where(isWaitingIn(setId))
          .groupBy(urls.host)
          .orderBy(min(urls.id)),
      ),
    nextUrl: (...wanted) => read(() => nextUrl(...wanted)),
    addUrls: (...found) => write(undefined, () => addUrls(...found)),
    recordPage: (seen, url, page) => settle(seen, url, "done", (set) => recordPage(set, url, page)),
    recordFailure: (seen, url, fault) => settle(seen, url, "failed", (set) => recordFailure(set, url, fault)),
  };
}
