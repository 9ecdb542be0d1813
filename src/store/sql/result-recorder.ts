// Writes what came of a request: its item, its URL's history and its next try. Call it inside a transaction.
import type { Reason } from "../../core/outcomes.ts";
import { whyCollapsed } from "../collapse.ts";
import type { Effects, FoundLink, QueuedRequest, RequestResult, RunRules, Target } from "../frontier.ts";
import type { Connection } from "./connection.ts";
import { copyFinder } from "./copies.ts";
import { tally } from "./effects.ts";
import { type ItemWriter, itemWriter } from "./item-writer.ts";
import { GONE, isPermanentRedirect, NOT_FOUND, noAbsences, remover } from "./removals.ts";
import type { RequestQueue } from "./request-queue.ts";
import { retryWaitMs } from "./schedule.ts";
import type { UrlHistory, UrlStanding } from "./url-history.ts";

const NOT_MODIFIED = 304;

const copyOf = (url: string): Reason => ({ code: "copy", message: `its text is stored under ${url}` });

export const isStartPage = ({ depth, extra }: QueuedRequest) => depth === 0 && extra?.source !== "template";

export class ResultRecorder {
  absences = noAbsences();
  readonly #rules: RunRules;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  readonly #items: ItemWriter;
  readonly #remove: ReturnType<typeof remover>;
  readonly #findCopy: ReturnType<typeof copyFinder>;

  constructor(connection: Connection, rules: RunRules, runId: number, queue: RequestQueue, history: UrlHistory) {
    this.#rules = rules;
    this.#queue = queue;
    this.#history = history;
    this.#items = itemWriter(connection, rules.spider.id, runId, rules.watchedFields);
    this.#remove = remover(connection, history, this.#items);
    this.#findCopy = copyFinder(connection, rules.spider.id);
  }

  /** After a 304, `links` are those of the fetch that it stands for. */
  async record(
    request: QueuedRequest,
    fetched: RequestResult,
    effects: Effects,
    now: string,
  ): Promise<{ links: FoundLink[]; hasItem: boolean; triesNextRun: boolean }> {
    const standing = await this.#history.get(request.urlId);
    const result = await this.#unlessWalled(fetched, standing);
    const isSitemap = request.extra?.kind === "sitemap";
    const isConfirmed = result.reply?.status === NOT_MODIFIED && result.outcome === "followed";
    const links = isConfirmed ? await this.#history.confirm(request.urlId, now) : [...(result.links ?? [])];
    const hasItem = isConfirmed ? standing.itemId !== null : result.item !== undefined;
    if (isConfirmed) {
      await this.#history.settleChain(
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
        : links.filter(({ route, refusal }) => route || refusal.code === "too_old" || refusal.code === "trap");
      await this.#recordReply(request, standing, result, request.depth === 0 || !hasItem ? kept : null, effects, now);
    }
    return { links, hasItem, triesNextRun: await this.#reschedule(request, standing, result, now) };
  }

  /** At the end of the run. Returns how many items it marked. */
  markRemoved(): Promise<number> {
    return this.#remove(this.absences);
  }

  /** Whether an item has moved is known only at the end of the run, when the target has been fetched. */
  async noteRedirect({ via, urlId }: QueuedRequest, target: Target): Promise<void> {
    for (const id of new Set([...via, urlId])) {
      const { itemId, status } = await this.#history.get(id);
      if (itemId !== null && isPermanentRedirect(status))
        this.absences.missing.push({ urlId: id, status: status as number, targetKey: target.key });
    }
  }

  /** The wall's page is not kept, or `reextract` would put it in the place of the item. */
  async #unlessWalled(result: RequestResult, { key }: UrlStanding): Promise<RequestResult> {
    const { item, reply, links } = result;
    const stored = item && result.asksForPassword ? await this.#items.withKey(key) : undefined;
    const reason = item && stored && whyCollapsed(stored, item);
    return reason ? { outcome: "rejected", reason, ...(reply && { reply }), ...(links && { links }) } : result;
  }

  async #recordReply(
    request: QueuedRequest,
    standing: UrlStanding,
    result: RequestResult,
    links: FoundLink[] | null,
    effects: Effects,
    now: string,
  ): Promise<void> {
    const { urlId } = request;
    const { item, canonicalKey } = result;
    const viaKeys: string[] = [];
    for (const id of request.via) viaKeys.push((await this.#history.get(id)).key);
    const same =
      item &&
      (await this.#findCopy(item, { key: standing.key, canonicalKey, earlierItemId: standing.itemId, viaKeys }));
    const copied = same?.takesOver === false ? same : undefined;
    if (same?.takesOver) await this.#items.move(same.id, standing.key);
    const snapshotId = result.snapshot && !copied ? await this.#items.saveSnapshot(urlId, result.snapshot, now) : null;
    const saved =
      item && !copied
        ? await this.#items.saveItem(
            standing.key,
            item,
            { urlId, snapshotId, canonicalKey, digest: result.digest },
            now,
          )
        : undefined;
    const { outcome, reason } = copied ? { outcome: "skipped" as const, reason: copyOf(copied.url) } : result;
    if (result.reply || outcome === "failed") {
      const more = {
        attempts: request.attempts + 1,
        redirectTo: result.refusedRedirect,
        snapshotId,
        links: result.isReusable && !copied ? (request.extra?.revisit ? null : links) : undefined,
      };
      await this.#history.fetched(urlId, result, more, now);
    }
    await this.#history.settleChain(request, outcome, reason, saved?.itemId ?? copied?.id ?? null);
    if (snapshotId !== null && standing.snapshotId !== null) await this.#items.dropOlderSnapshots(urlId, snapshotId);
    tally(effects, outcome, (saved && item?.source) ?? reason?.code ?? "", request.url, reason?.message);
    effects.item = saved?.change;
    for (const part of saved ? (result.parts ?? []) : [])
      await this.#joinPart(part, request, saved?.itemId as number, effects, now);
  }

  /** A later page is no item of its own, although a rule may take its link or have stored it already. */
  async #joinPart(part: Target, first: QueuedRequest, itemId: number, effects: Effects, now: string): Promise<void> {
    const id = await this.#history.meet(
      await this.#history.find(part.key),
      { ...part, foundOn: first.url, depth: first.depth + 1, rule: null },
      undefined,
      now,
    );
    const holder = await this.#queue.holderOf(id);
    if (holder?.state === "waiting") {
      await this.#queue.remove(holder.id);
      effects.queuedDelta--;
    }
    await this.#items.markRemoved(part.key, now, first.url);
    await this.#history.settle(id, "skipped", copyOf(first.url), itemId);
  }

  /** Sets the URL's next try. Returns whether that is simply the next run. */
  async #reschedule(
    request: QueuedRequest,
    standing: UrlStanding,
    { outcome, reason, reply, tryNextRun = false, mayPass }: RequestResult,
    now: string,
  ): Promise<boolean> {
    const { urlId, rule, callback, follow, extra } = request;
    const gaveNothing = outcome === "failed" || outcome === "rejected";
    this.absences.hasStartFailed ||= isStartPage(request) && (outcome === "failed" || tryNextRun);
    // A site on its way down may answer 404 or 410 for pages that it still has.
    this.absences.hasStartFailed ||= reason?.code === "host_down";
    if (standing.itemId !== null && (reply?.status === NOT_FOUND || reply?.status === GONE))
      this.absences.missing.push({ urlId, status: reply.status });
    // A listing that failed once may be the only way to what is new.
    if (tryNextRun || (mayPass && callback === null)) return true;
    const failures = gaveNothing ? (standing.fetchedUnder === this.#rules.fingerprint ? standing.failures : 0) + 1 : 0;
    const waits = failures - Number(mayPass ?? false);
    const route = gaveNothing || outcome === "stored" ? { rule, callback, follow, extra } : undefined;
    await this.#history.schedule(
      urlId,
      failures,
      waits > 0 && request.depth > 0 ? Date.parse(now) + retryWaitMs(waits) : null,
      route,
    );
    return gaveNothing && waits === 0;
  }
}
