// Brings what was stored under keys with a session id under the keys without it, inside the caller's transaction.
import { and, asc, eq, isNull, sql } from "drizzle-orm";
import type { Reason } from "../../core/outcomes.ts";
import { spelledLike, withoutSessionIds } from "../../core/session-ids.ts";
import type { Effects } from "../frontier.ts";
import type { Connection } from "./connection.ts";
import { tally } from "./effects.ts";
import type { RequestQueue } from "./request-queue.ts";
import type { UrlHistory, UrlStanding } from "./url-history.ts";

/** Gives each key without its session id, or as it is. */
type Stripper = (keys: readonly string[]) => Promise<string[]>;

export class SessionRekeyer {
  readonly #connection: Connection;
  readonly #spiderId: number;
  readonly #runId: number;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;

  constructor(connection: Connection, spiderId: number, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#connection = connection;
    this.#spiderId = spiderId;
    this.#runId = runId;
    this.#queue = queue;
    this.#history = history;
  }

  /** Gives each address's oldest item that address as its canonical key, by which a later copy finds it. */
  async offerAsOriginals(name: string, addressOf: (key: string) => string): Promise<void> {
    const { db, dialect, tables } = this.#connection;
    const { items } = tables;
    const rows = await db
      .select({ id: items.id, key: items.key })
      .from(items)
      .where(and(eq(items.spiderId, this.#spiderId), isNull(items.canonicalKey), dialect.contains(items.key, name)))
      .orderBy(asc(items.id));
    const offered = new Set<string>();
    for (const { id, key } of rows) {
      const address = addressOf(key);
      if (address === key || offered.has(address)) continue;
      offered.add(address);
      await db.update(items).set({ canonicalKey: address }).where(eq(items.id, id));
    }
  }

  /** Rekeys one URL of each address, which is that of its oldest item, and drops the requests that wait for the others. */
  async rekeyAll(name: string, strip: Stripper, effects: Effects): Promise<void> {
    const { db, dialect, tables } = this.#connection;
    const { urls } = tables;
    const rows = await db
      .select({ id: urls.id, key: urls.key, url: urls.url, outcome: urls.outcome, itemId: urls.itemId })
      .from(urls)
      .where(and(eq(urls.spiderId, this.#spiderId), dialect.contains(urls.key, name)))
      .orderBy(sql`${urls.itemId} is null`, asc(urls.itemId), sql`${urls.outcome} != 'stored'`, asc(urls.id));
    /** By address, whether this run needs no further request for it. */
    const isCovered = new Map<string, boolean>();
    const addresses = await strip(rows.map(({ key }) => key));
    for (const [at, { id, key, url, outcome, itemId }] of rows.entries()) {
      const address = addresses[at] as string;
      if (address === key) continue;
      if (!isCovered.has(address)) {
        await this.rekey({ key, itemId }, address);
        const kept = await this.#history.find(address);
        isCovered.set(address, kept !== undefined && (kept.known || kept.takenRunId === this.#runId));
        if (kept?.id === id) continue;
      }
      if (outcome !== "queued") continue;
      if (isCovered.get(address)) await this.#drop(id, url, address, effects);
      isCovered.set(address, true);
    }
  }

  /** Moves a URL to the address, or else the item that it gave or joined, with that item's own URL. */
  async rekey({ key, itemId }: Pick<UrlStanding, "key" | "itemId">, address: string): Promise<void> {
    const { db, tables } = this.#connection;
    const itemKey = itemId === null ? undefined : await this.#rekeyItem(itemId, address);
    const own = await this.#history.find(itemKey ?? key);
    if (own && !(await this.#history.find(address)))
      await db.update(tables.urls).set({ key: address }).where(eq(tables.urls.id, own.id));
  }

  /** Returns the key that it had, unless it stays: another item has the address, or its own is a canonical one elsewhere. */
  async #rekeyItem(itemId: number, address: string): Promise<string | undefined> {
    const { db, dialect, tables } = this.#connection;
    const { items } = tables;
    const [item] = await db
      .select({ key: items.key, url: items.url, runId: items.runId })
      .from(items)
      .where(eq(items.id, itemId));
    const [holder] = await db
      .select({ id: items.id })
      .from(items)
      .where(and(dialect.within(items.spiderId, this.#spiderId), dialect.keyIs(items.key, address)));
    if (!item || holder || withoutSessionIds(item.key) !== withoutSessionIds(address)) return undefined;
    // An earlier crawl has handed its item's URL out, which therefore changes only with an event, at its next fetch.
    const url = item.runId === this.#runId ? spelledLike(address, item.url) : item.url;
    await db.update(items).set({ key: address, url }).where(eq(items.id, itemId));
    return item.key;
  }

  async #drop(urlId: number, url: string, address: string, effects: Effects): Promise<void> {
    const holder = await this.#queue.holderOf(urlId);
    if (holder?.state !== "waiting") return;
    const reason: Reason = { code: "trap", message: `it is ${address} again, with another session id` };
    await this.#queue.remove(holder.id);
    await this.#history.settle(urlId, "skipped", reason, null);
    effects.queuedDelta--;
    tally(effects, "skipped", reason.code, url, reason.message);
  }
}
