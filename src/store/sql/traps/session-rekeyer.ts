// Moves the URLs and items that were stored under keys with a session id to their addresses, which are the keys
// without it. It works inside the caller's transaction.
import { and, asc, eq, isNull, sql } from "drizzle-orm";
import type { Reason } from "../../../core/outcomes.ts";
import { spelledLike, withoutSessionIds } from "../../../core/session-ids.ts";
import type { Effects } from "../../frontier.ts";
import { tally } from "../run/effects.ts";
import type { RequestQueue } from "../run/request-queue.ts";
import type { UrlHistory, UrlStanding } from "../run/url-history.ts";
import type { BufferedConnection } from "../write-buffer.ts";

/** Gives each key without its session id, or as it is. */
type SessionStripper = (keys: readonly string[]) => Promise<string[]>;

export class SessionRekeyer {
  readonly #connection: BufferedConnection;
  readonly #spiderId: number;
  readonly #runId: number;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;

  constructor(
    connection: BufferedConnection,
    spiderId: number,
    runId: number,
    queue: RequestQueue,
    history: UrlHistory,
  ) {
    this.#connection = connection;
    this.#spiderId = spiderId;
    this.#runId = runId;
    this.#queue = queue;
    this.#history = history;
  }

  /** Gives each address's oldest item that address as its canonical key, by which a later copy finds it. */
  async offerAsOriginals(parameter: string, addressOf: (key: string) => string): Promise<void> {
    const { db, dialect, buffer, tables } = this.#connection;
    const { items } = tables;
    await buffer.flush([items]);
    const rows = await db
      .select({ id: items.id, key: items.key })
      .from(items)
      .where(
        and(eq(items.spiderId, this.#spiderId), isNull(items.canonicalKey), dialect.contains(items.key, parameter)),
      )
      .orderBy(asc(items.id));
    const offered = new Set<string>();
    for (const { id, key } of rows) {
      const address = addressOf(key);
      if (address === key || offered.has(address)) continue;
      offered.add(address);
      await buffer.directly([items], () => db.update(items).set({ canonicalKey: address }).where(eq(items.id, id)));
    }
  }

  /** Of the URLs with this parameter, rekeys one for each address, and drops the requests that wait for the others. */
  async rekeyAll(parameter: string, strip: SessionStripper, effects: Effects): Promise<void> {
    const rows = await this.#urlsWith(parameter);
    const addresses = await strip(rows.map(({ key }) => key));
    /** For each address that has been met, whether this run needs no further request for it. */
    const isCovered = new Map<string, boolean>();
    for (const [index, { id, key, url, outcome, itemId }] of rows.entries()) {
      const address = addresses[index] as string;
      if (address === key) continue;
      if (!isCovered.has(address)) {
        await this.rekey({ key, itemId }, address);
        const atAddress = await this.#history.find(address);
        isCovered.set(address, this.#needsNoRequest(atAddress));
        if (atAddress?.id === id) continue;
      }
      if (outcome !== "queued") continue;
      // If nothing covers the address yet, this request stays, and covers it from now on.
      if (isCovered.get(address)) await this.#dropRequest(id, url, address, effects);
      isCovered.set(address, true);
    }
  }

  /** The URL that stored the oldest item comes first, since the first of each address is the one to be rekeyed. */
  async #urlsWith(parameter: string) {
    const { db, dialect, buffer, tables } = this.#connection;
    const { urls } = tables;
    await buffer.flush([urls]);
    return db
      .select({ id: urls.id, key: urls.key, url: urls.url, outcome: urls.outcome, itemId: urls.itemId })
      .from(urls)
      .where(and(eq(urls.spiderId, this.#spiderId), dialect.contains(urls.key, parameter)))
      .orderBy(sql`${urls.itemId} is null`, asc(urls.itemId), sql`${urls.outcome} != 'stored'`, asc(urls.id));
  }

  #needsNoRequest(standing: UrlStanding | undefined): boolean {
    return standing !== undefined && (standing.known || standing.takenRunId === this.#runId);
  }

  /** Moves a URL's item to the address, together with the item's own URL. If no item moves, the URL itself does. */
  async rekey({ key, itemId }: Pick<UrlStanding, "key" | "itemId">, address: string): Promise<void> {
    const { db, buffer, tables } = this.#connection;
    const { items, urls } = tables;
    const itemKey =
      itemId === null ? undefined : await buffer.directly([items], () => this.#rekeyItem(itemId, address));
    const own = await this.#history.find(itemKey ?? key);
    if (own && !(await this.#history.find(address)))
      await buffer.directly([urls], () => db.update(urls).set({ key: address }).where(eq(urls.id, own.id)));
  }

  /** Returns the key that the item had. Nothing if it stays, because the address is taken or is not the item's own. */
  async #rekeyItem(itemId: number, address: string): Promise<string | undefined> {
    const { db, dialect, tables } = this.#connection;
    const { items } = tables;
    const [item] = await db
      .select({ key: items.key, url: items.url, runId: items.runId })
      .from(items)
      .where(eq(items.id, itemId));
    const [occupant] = await db
      .select({ id: items.id })
      .from(items)
      .where(and(dialect.within(items.spiderId, this.#spiderId), dialect.keyIs(items.key, address)));
    if (!item || occupant) return undefined;
    // A page with a canonical URL may have joined an item that is stored somewhere else altogether.
    const isStoredElsewhere = withoutSessionIds(item.key) !== withoutSessionIds(address);
    if (isStoredElsewhere) return undefined;
    // Users have seen the URL of an earlier crawl's item, so it changes only at the next fetch, which reports a change.
    const url = item.runId === this.#runId ? spelledLike(address, item.url) : item.url;
    await db.update(items).set({ key: address, url }).where(eq(items.id, itemId));
    return item.key;
  }

  async #dropRequest(urlId: number, url: string, address: string, effects: Effects): Promise<void> {
    const queued = await this.#queue.requestFor(urlId);
    if (queued?.state !== "waiting") return;
    const reason: Reason = { code: "trap", message: `it is ${address} again, with another session id` };
    await this.#queue.remove(queued);
    await this.#history.settle(urlId, "skipped", reason, null);
    effects.queuedDelta--;
    tally(effects, "skipped", reason.code, url, reason.message);
  }
}
