// Writes what came of a request: its item, its URL's history and its next try. Call it inside a transaction.
import { eq, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Effects, FoundLink, QueuedRequest, RequestResult, RunPlan, Target } from "../store.ts";
import type { Connection } from "./connection.ts";
import { copyFinder } from "./copies.ts";
import { tally } from "./effects.ts";
import { itemWriter } from "./item-writer.ts";
import type { RequestQueue } from "./request-queue.ts";
import { retryWaitMs } from "./schedule.ts";
import { urls } from "./schema.ts";
import type { UrlHistory, UrlStanding } from "./url-history.ts";

const NOT_MODIFIED = 304;

const copyOf = (url: string): Reason => ({ code: "copy", message: `its text is stored under ${url}` });

export const isStartPage = ({ depth, extra }: QueuedRequest) => depth === 0 && extra?.source !== "template";

export class ResultRecorder {
  readonly #connection: Connection;
  readonly #plan: RunPlan;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  readonly #items: ReturnType<typeof itemWriter>;
  readonly #findCopy: ReturnType<typeof copyFinder>;
  /** The URLs with an item that answered 404 or 410. They count only if the site as a whole was up. */
  readonly #missing: { urlId: number; status: number }[] = [];
  #hasStartFailed = false;

  constructor(connection: Connection, plan: RunPlan, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#connection = connection;
    this.#plan = plan;
    this.#queue = queue;
    this.#history = history;
    this.#items = itemWriter(connection, plan.spider.id, runId);
    this.#findCopy = copyFinder(connection, plan.spider.id);
  }

  /** After a 304, `links` are those of the fetch that it stands for. */
  record(
    request: QueuedRequest,
    result: RequestResult,
    effects: Effects,
    now: string,
  ): { links: FoundLink[]; hasItem: boolean; triesNextRun: boolean } {
    const standing = this.#history.get(request.urlId);
    const isSitemap = request.extra?.kind === "sitemap";
    const isConfirmed = result.reply?.status === NOT_MODIFIED && result.outcome === "followed";
    const links = isConfirmed ? this.#history.confirm(request.urlId, now) : [...(result.links ?? [])];
    const hasItem = isConfirmed ? standing.itemId !== null : result.item !== undefined;
    if (isConfirmed) {
      this.#history.settleChain(
        request,
        hasItem ? "stored" : "followed",
        hasItem ? undefined : result.reason,
        standing.itemId,
      );
      tally(effects, "followed", "not_modified", request.url, result.reason?.message);
    } else {
      // A sitemap's pages are known or scheduled after one reading; only what leads on must be met again.
      const kept = isSitemap
        ? links.filter(({ route }) => route?.extra?.kind === "sitemap")
        : links.filter(({ route, refusal }) => route || refusal.code === "too_old");
      this.#recordReply(request, standing, result, request.depth === 0 || !hasItem ? kept : null, effects, now);
    }
    return { links, hasItem, triesNextRun: this.#reschedule(request, standing, result, now) };
  }

  /** At the end of the run. Returns how many items it marked. */
  markRemoved(): number {
    return this.#hasStartFailed ? 0 : this.#missing.filter((missing) => this.#confirmGone(missing)).length;
  }

  #recordReply(
    request: QueuedRequest,
    standing: UrlStanding,
    result: RequestResult,
    links: FoundLink[] | null,
    effects: Effects,
    now: string,
  ): void {
    const { urlId } = request;
    const { item, canonicalKey } = result;
    const viaKeys = request.via.map((id) => this.#history.get(id).key);
    const same =
      item && this.#findCopy(item, { key: standing.key, canonicalKey, earlierItemId: standing.itemId, viaKeys });
    const copied = same?.takesOver === false ? same : undefined;
    if (same?.takesOver) this.#items.move(same.id, standing.key);
    const snapshotId = result.snapshot && !copied ? this.#items.saveSnapshot(urlId, result.snapshot, now) : null;
    const saved =
      item && !copied ? this.#items.saveItem(standing.key, item, { urlId, snapshotId, canonicalKey }, now) : undefined;
    const { outcome, reason } = copied ? { outcome: "skipped" as const, reason: copyOf(copied.url) } : result;
    if (result.reply || outcome === "failed") {
      const more = {
        attempts: request.attempts + 1,
        redirectTo: result.refusedRedirect,
        snapshotId,
        links: result.isReusable && !copied ? (request.extra?.revisit ? null : links) : undefined,
      };
      this.#history.fetched(urlId, result, more, now);
    }
    this.#history.settleChain(request, outcome, reason, saved?.itemId ?? copied?.id ?? null);
    if (snapshotId !== null) this.#items.dropOlderSnapshots(urlId, snapshotId);
    tally(effects, outcome, (saved && item?.source) ?? reason?.code ?? "", request.url, reason?.message);
    effects.item = saved?.change;
    for (const part of saved ? (result.parts ?? []) : [])
      this.#joinPart(part, request, saved?.itemId as number, effects, now);
  }

  /** A later page is no item of its own, although a rule may take its link or have stored it already. */
  #joinPart(part: Target, first: QueuedRequest, itemId: number, effects: Effects, now: string): void {
    const id = this.#history.meet(
      this.#history.find(part.key),
      { ...part, foundOn: first.url, depth: first.depth + 1, rule: null },
      undefined,
      now,
    );
    const holder = this.#queue.holderOf(id);
    if (holder?.state === "waiting") {
      this.#queue.remove(holder.id);
      effects.queuedDelta--;
    }
    this.#items.markRemoved(part.key, now);
    this.#history.settle(id, "skipped", copyOf(first.url), itemId);
  }

  /** Sets the URL's next try. Returns whether that is simply the next run. */
  #reschedule(
    request: QueuedRequest,
    standing: UrlStanding,
    { outcome, reply, tryNextRun = false, mayPass }: RequestResult,
    now: string,
  ): boolean {
    const { urlId, rule, callback, follow, extra } = request;
    const gaveNothing = outcome === "failed" || outcome === "rejected";
    this.#hasStartFailed ||= isStartPage(request) && (outcome === "failed" || tryNextRun);
    if (standing.itemId !== null && (reply?.status === 404 || reply?.status === 410))
      this.#missing.push({ urlId, status: reply.status });
    // A listing that failed once may be the only way to what is new.
    if (tryNextRun || (mayPass && callback === null)) return true;
    const failures = gaveNothing ? (standing.fetchedUnder === this.#plan.fingerprint ? standing.failures : 0) + 1 : 0;
    const waits = failures - Number(mayPass ?? false);
    const route = gaveNothing || outcome === "stored" ? { rule, callback, follow, extra } : undefined;
    this.#history.schedule(
      urlId,
      failures,
      waits > 0 && request.depth > 0 ? Date.parse(now) + retryWaitMs(waits) : null,
      route,
    );
    return gaveNothing && waits === 0;
  }

  #confirmGone({ urlId, status }: { urlId: number; status: number }): boolean {
    const counted = this.#connection.db
      .update(urls)
      .set({ notFound: sql`${urls.notFound} + 1` })
      .where(eq(urls.id, urlId))
      .returning({ key: urls.key, times: urls.notFound })
      .get();
    if (!counted || (status === 404 && counted.times < 2)) return false;
    this.#history.schedule(urlId, 0, null);
    return this.#items.markRemoved(counted.key, nowInIso());
  }
}
