// Writes what came of a request: its item, its URL's history and its next try. Call it inside a transaction.
import type { Reason } from "../../../core/outcomes.ts";
import { whyCollapsed } from "../../collapse.ts";
import type { Effects, FoundLink, ItemChange, QueuedRequest, RequestResult, RunRules, Target } from "../../frontier.ts";
import { isNextPage, isStartPage } from "../../request-kinds.ts";
import { type ItemWriter, itemWriter } from "../items/item-writer.ts";
import { RowRecorder, type RowRequest } from "../rows/row-recorder.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { isReadByEveryRun } from "./earlier-fetch.ts";
import { tally } from "./effects.ts";
import { GONE, isPermanentRedirect, NOT_FOUND, noAbsences, remover } from "./removals.ts";
import type { RequestQueue } from "./request-queue.ts";
import { retryWaitMs } from "./schedule.ts";
import { NOT_MODIFIED, type UrlHistory, type UrlStanding } from "./url-history.ts";

interface RecordedPage {
  /** After a 304, these are the links of the fetch that it stands for. */
  links: FoundLink[];
  hasItem: boolean;
  /** Whether the request is left for the next run. */
  triesNextRun: boolean;
  /** If it is a page of rows. */
  rowRequest: RowRequest | undefined;
}

type FetchedPage = Pick<RecordedPage, "links" | "hasItem">;

/** A request's result, and what its run has left of its limit. */
export interface Completion {
  request: QueuedRequest;
  result: RequestResult;
  room: number;
}

/** What became of a page's item and its snapshot. */
interface StoredPage {
  saved?: { itemId: number; change: ItemChange } | undefined;
  /** The item that this page is only another address of. Then nothing is stored. */
  original?: { id: number; url: string };
  snapshotId: number | null;
}

const copyOf = (url: string): Reason => ({ code: "copy", message: `its text is stored under ${url}` });

/** A page that only repeats a listing's last one has rows too, but is counted by its reason. */
const sourceOf = ({ outcome, item, rowItems }: RequestResult) =>
  (item ?? (outcome === "stored" ? rowItems?.[0]?.item : undefined))?.source;

const gaveNothing = ({ outcome }: RequestResult) => outcome === "failed" || outcome === "rejected";

/** The links that a later 304 must stand for. Null for an article, which is asked for again only to check its text. */
function linksToKeep(
  { depth, extra }: QueuedRequest,
  { links, hasItem }: FetchedPage,
  rules: RunRules,
): FoundLink[] | null {
  if (extra?.revisit || (hasItem && depth > 0)) return null;
  // A sitemap's pages are known or scheduled after one reading. Only its sitemaps and pages of rows must be met again.
  if (extra?.kind === "sitemap")
    return links.filter(({ route }) => route && (route.extra?.kind === "sitemap" || isReadByEveryRun(route, rules)));
  return links.filter(({ route, refusal }) => route || refusal.code === "too_old" || refusal.code === "trap");
}

export class ResultRecorder {
  /** The items whose pages were missing, to be marked at the end of the run. */
  absences = noAbsences();
  readonly items: ItemWriter;
  readonly rows: RowRecorder;
  readonly #rules: RunRules;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  readonly #remove: ReturnType<typeof remover>;

  constructor(
    connection: BufferedConnection,
    rules: RunRules,
    runId: number,
    queue: RequestQueue,
    history: UrlHistory,
  ) {
    this.#rules = rules;
    this.#queue = queue;
    this.#history = history;
    this.items = itemWriter(connection, rules.spider.id, runId, rules.watchedFields);
    this.rows = new RowRecorder(connection, rules, runId, history);
    this.#remove = remover(connection, history, this.items);
  }

  async record({ request, result: given, room }: Completion, effects: Effects, now: string): Promise<RecordedPage> {
    const standing = await this.#history.get(request.urlId);
    const result = await this.#unlessWalled(given, standing);
    const rowRequest = await this.rows.rowRequestOf(request, result);
    const isUnmodified = result.reply?.status === NOT_MODIFIED && result.outcome === "followed";
    const { links, hasItem } = isUnmodified
      ? await this.#recordUnmodified(request, standing, result, effects, now)
      : await this.#recordFetch({ request, result, room }, standing, rowRequest, effects, now);
    if (result.rowItems && standing.itemId !== null) await this.#retirePageItem(standing, effects, now);
    this.#noteAbsence(request, standing, result);
    return { links, hasItem, rowRequest, triesNextRun: await this.#reschedule(request, standing, result, now) };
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

  /**
   * Rejects a page whose stored text has given way to a password form. The result then has no snapshot either, or
   * `reextract` would put the form in the place of the item.
   */
  async #unlessWalled(result: RequestResult, { key }: UrlStanding): Promise<RequestResult> {
    const { item, reply, links } = result;
    if (!item || !result.asksForPassword) return result;
    const stored = await this.items.withKey(key);
    const reason = stored && whyCollapsed(stored, item);
    if (!reason) return result;
    return { outcome: "rejected", reason, ...(reply && { reply }), ...(links && { links }) };
  }

  async #recordUnmodified(
    request: QueuedRequest,
    { itemId }: UrlStanding,
    { reason }: RequestResult,
    effects: Effects,
    now: string,
  ): Promise<FetchedPage> {
    const links = await this.#history.recordNotModified(request.urlId, now);
    const hasItem = itemId !== null;
    if (hasItem) await this.#history.settleWithRedirects(request, "stored", undefined, itemId);
    else await this.#history.settleWithRedirects(request, "followed", reason, null);
    tally(effects, "followed", "not_modified", request.url, reason?.message);
    return { links, hasItem };
  }

  async #recordFetch(
    { request, result, room }: Completion,
    standing: UrlStanding,
    rowRequest: RowRequest | undefined,
    effects: Effects,
    now: string,
  ): Promise<FetchedPage> {
    const { urlId } = request;
    const links = [...(result.links ?? [])];
    const hasItem = result.item !== undefined || result.rowItems !== undefined;
    const { saved, original, snapshotId } = await this.#store(request, standing, result, now);
    const { outcome, reason } = original ? { outcome: "skipped" as const, reason: copyOf(original.url) } : result;
    const fault = rowRequest && (await this.rows.record(rowRequest, { result, snapshotId, room }, effects, now));
    const wasRequested = result.reply !== undefined || outcome === "failed";
    if (wasRequested) {
      const details = {
        attempts: request.attempts + 1,
        redirectTo: result.refusedRedirect,
        snapshotId,
        // A 304 would not say which rows the page has.
        isReusable: result.isReusable === true && !original && !rowRequest,
        links: linksToKeep(request, { links, hasItem }, this.#rules),
      };
      await this.#history.recordFetch(urlId, result, details, now);
    }
    const itemId = saved?.itemId ?? original?.id ?? null;
    await this.#history.settleWithRedirects(request, outcome, fault ?? reason, itemId);
    await this.#dropOlderSnapshots(standing, snapshotId, itemId);
    const source = original ? undefined : sourceOf(result);
    tally(effects, outcome, source ?? reason?.code ?? "", request.url, reason?.message);
    effects.item = saved?.change;
    if (saved) await this.#joinParts(result.parts ?? [], request, saved.itemId, effects, now);
    return { links, hasItem };
  }

  async #store(request: QueuedRequest, standing: UrlStanding, result: RequestResult, now: string): Promise<StoredPage> {
    const { urlId } = request;
    const { item, snapshot, canonicalKey, digest } = result;
    const { key, itemId: earlierItemId } = standing;
    const sameArticle =
      item &&
      (await this.items.findSameArticle(item, {
        key,
        canonicalKey,
        earlierItemId,
        viaKeys: await this.#viaKeys(request),
      }));
    if (sameArticle && !sameArticle.takesOver) return { original: sameArticle, snapshotId: null };
    if (sameArticle) await this.items.move(sameArticle.id, key);
    const snapshotId = snapshot ? await this.items.saveSnapshot(urlId, snapshot, now) : null;
    const saved = item && (await this.items.saveItem(key, item, { urlId, snapshotId, canonicalKey, digest }, now));
    return { saved, snapshotId };
  }

  /** `before` is how the URL stood before the fetch that gave this snapshot and this item. */
  async #dropOlderSnapshots(before: UrlStanding, snapshotId: number | null, itemId: number | null): Promise<void> {
    if (snapshotId === null || before.snapshotId === null) return;
    await this.items.dropOlderSnapshots(before.id, snapshotId, itemId ?? before.itemId);
  }

  /** The page gave one item before its callback got `rows`, which now take that item's place. */
  async #retirePageItem({ id, key }: UrlStanding, effects: Effects, now: string): Promise<void> {
    await this.#history.forgetItem(id);
    if (await this.items.markRemoved(key, now)) effects.removed = 1;
  }

  /** The keys of the URLs that redirected to the request's. */
  async #viaKeys({ via }: QueuedRequest): Promise<string[]> {
    const keys: string[] = [];
    for (const id of via) keys.push((await this.#history.get(id)).key);
    return keys;
  }

  /** A later page of an article is no item of its own, although a rule may take its link or have stored it already. */
  async #joinParts(
    parts: Target[],
    first: QueuedRequest,
    itemId: number,
    effects: Effects,
    now: string,
  ): Promise<void> {
    for (const part of parts) {
      const sighting = { ...part, foundOn: first.url, depth: first.depth + 1, rule: null };
      const urlId = await this.#history.meet(await this.#history.find(part.key), sighting, undefined, now);
      const queued = await this.#queue.requestFor(urlId);
      if (queued?.state === "waiting") {
        await this.#queue.remove(queued);
        effects.queuedDelta--;
      }
      await this.items.markRemoved(part.key, now, first.url);
      await this.#history.settle(urlId, "skipped", copyOf(first.url), itemId);
    }
  }

  #noteAbsence(request: QueuedRequest, { itemId }: UrlStanding, result: RequestResult): void {
    const { outcome, reason, reply, tryNextRun = false } = result;
    const isFailedStart = isStartPage(request) && (outcome === "failed" || tryNextRun);
    // A site on its way down may answer 404 or 410 for pages that it still has.
    if (isFailedStart || reason?.code === "host_down") this.absences.hasStartFailed = true;
    const isMissing = reply?.status === NOT_FOUND || reply?.status === GONE;
    if (itemId !== null && isMissing) this.absences.missing.push({ urlId: request.urlId, status: reply.status });
  }

  /** Sets the URL's next try. Returns whether that is simply the next run. */
  async #reschedule(
    request: QueuedRequest,
    standing: UrlStanding,
    result: RequestResult,
    now: string,
  ): Promise<boolean> {
    const { urlId, depth, rule, callback, follow, extra } = request;
    const { outcome, tryNextRun, mayPass } = result;
    // A listing that failed once may be the only way to what is new.
    const isListingWithPassingFault = mayPass && callback === null;
    if (tryNextRun || isListingWithPassingFault) return true;
    const route = { rule, callback, follow, extra };
    if (!gaveNothing(result)) {
      // An item's route must outlast a fetch of its page for other ends. Any other says what the URL was last read for.
      const keepsRoute =
        outcome === "stored" || (outcome === "followed" && (standing.itemId === null || isNextPage(extra)));
      await this.#history.schedule(urlId, 0, null, keepsRoute ? route : undefined);
      return false;
    }
    // A changed spider starts with a clean record.
    const failures = standing.fetchedUnder === this.#rules.fingerprint ? standing.failures + 1 : 1;
    // After a fault that may pass, the first retry is in the next run, and the waits begin only after that.
    const waits = mayPass ? failures - 1 : failures;
    const isFetchedAnyway = depth === 0 || isReadByEveryRun(route, this.#rules);
    const dueAt = waits > 0 && !isFetchedAnyway ? Date.parse(now) + retryWaitMs(waits) : null;
    await this.#history.schedule(urlId, failures, dueAt, route);
    return waits === 0;
  }
}
