// Writes what came of a request for a page of rows, inside the caller's transaction.
import { callbackOf } from "../../../core/item.ts";
import type { Reason } from "../../../core/outcomes.ts";
import type { Effects, FoundLink, QueuedRequest, RequestResult, RunRules } from "../../frontier.ts";
import { isNextPage, isStartPage } from "../../request-kinds.ts";
import { stemOf } from "../../rows/listings.ts";
import { cutLinks, type PageHistory, stateOf, stateOfMissing } from "../../rows/page-states.ts";
import type { UrlHistory } from "../run/url-history.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import { type PageFinding, type RowPages, rowPages } from "./row-pages.ts";
import { RowSaver, type SavedPage } from "./row-saver.ts";

/** A request that is for a page of rows. */
export interface RowRequest extends PageHistory {
  request: QueuedRequest;
  callback: string;
}

interface RowFetch {
  result: RequestResult;
  snapshotId: number | null;
  /** How many more items the run may count before its limit. */
  room: number;
}

/** A next page that nothing has led to in this run has rows that no other page has. The listing may go on beyond it. */
function showsBrokenPaging({ request, isRechecked, earlierState }: RowRequest, { changes }: SavedPage): boolean {
  const isUnlinked = isRechecked && earlierState !== undefined;
  return isUnlinked && isNextPage(request.extra) && changes.changed + changes.unchanged > 0;
}

function findingOf(
  page: RowRequest,
  result: RequestResult,
  saved: SavedPage | undefined,
): Pick<PageFinding, "state" | "problem"> {
  if (saved?.isCut) return { state: "unread", problem: "the crawl reached its item limit" };
  return { state: stateOf(result, page), problem: result.reason?.message ?? null };
}

function brokenPaging(callback: string): Reason {
  return {
    code: "bad_next",
    message: `it still has rows, but no page leads to it any more; check callbacks.${callback}.next`,
  };
}

export class RowRecorder {
  readonly #connection: BufferedConnection;
  readonly #runId: number;
  readonly #callbacks: readonly string[];
  readonly #history: UrlHistory;
  readonly #pages: RowPages;
  readonly #saver: RowSaver;

  constructor(connection: BufferedConnection, rules: RunRules, runId: number, history: UrlHistory) {
    this.#connection = connection;
    this.#runId = runId;
    this.#callbacks = rules.rowCallbacks ?? [];
    this.#history = history;
    this.#pages = rowPages(connection, rules.spider.id, runId);
    this.#saver = new RowSaver(connection, rules.spider.id, runId, rules.watchedFields);
  }

  /** Nothing unless the request is for a page of rows. A stale one may name a callback that it was not read with. */
  async rowRequestOf(request: QueuedRequest, result?: RequestResult): Promise<RowRequest | undefined> {
    const isForRows = this.#callbacks.includes(request.callback ?? "") || result?.rowItems !== undefined;
    if (!isForRows && !request.isStale) return undefined;
    const page = await this.#pages.find(request.urlId);
    const isRechecked = page?.recheckRunId === this.#runId;
    if (!isForRows && !isRechecked) return undefined;
    const firstRow = result?.rowItems?.[0];
    return {
      request,
      callback: (firstRow && callbackOf(firstRow.item)) ?? request.callback ?? "",
      earlierState: page?.runId === this.#runId ? undefined : page?.state,
      isStart: isStartPage(request),
      isRechecked,
      isNewSequel: page === undefined && (await this.#isSequel(request)),
    };
  }

  async #isSequel({ urlId, url, extra }: QueuedRequest): Promise<boolean> {
    if (isNextPage(extra)) return true;
    const { foundOn } = await this.#history.get(urlId);
    return foundOn !== null && stemOf(foundOn) === stemOf(url);
  }

  /** Returns what is wrong with the page, which may be more than its result says. */
  async record(page: RowRequest, fetch: RowFetch, effects: Effects, now: string): Promise<Reason | undefined> {
    const { request, callback, isRechecked } = page;
    const { result, snapshotId, room } = fetch;
    const { rowItems, droppedKeys = [], reason } = result;
    const { urlId } = request;
    const { buffer, tables } = this.#connection;
    const saved =
      rowItems &&
      (await buffer.directly([tables.items, tables.changes], () =>
        this.#saver.save({ urlId, rowItems, droppedKeys, room, isRechecked }, now),
      ));
    const isStranded = saved !== undefined && showsBrokenPaging(page, saved);
    const ending = isStranded ? { ...result, isPartial: true, reason: brokenPaging(callback) } : result;
    const { state, problem } = findingOf(page, ending, saved);
    // The rows of an address that redirects are now those of its target.
    for (const id of new Set([...request.via, urlId]))
      await this.#pages.record({ urlId: id, callback, state, problem });
    if (!saved) return reason;
    await this.#pages.markRead(urlId, snapshotId);
    const faults = [ending.isPartial ? ending.reason : undefined, saved.duplicates].filter(
      (fault) => fault !== undefined,
    );
    effects.rows = { changes: saved.changes, repeated: saved.repeated, faults };
    return faults[0] ?? reason;
  }

  /** For a redirect to a page that the run has taken already, as sites answer for a page past their last. */
  async recordNeedlessRedirect(page: RowRequest, { message: problem }: Reason): Promise<void> {
    const { request, callback } = page;
    const state = stateOfMissing(page);
    for (const urlId of new Set([...request.via, request.urlId]))
      await this.#pages.record({ urlId, callback, state, problem });
  }

  /** Notes the pages of rows that a limit keeps the run from. Call it after the links are added, when each has an id. */
  async noteCutLinks(links: readonly FoundLink[], from: RowRequest | undefined): Promise<void> {
    const { buffer, tables } = this.#connection;
    const cut = [...cutLinks(links, this.#callbacks, from && { url: from.request.url, callback: from.callback })];
    const standings = await this.#history.findAll(cut.map(({ key }) => key));
    for (const { key, callback, problem } of cut) {
      const standing = standings.get(key);
      if (!standing || standing.takenRunId === this.#runId) continue;
      await buffer.flush([tables.urls]);
      await this.#pages.recordUnlessMet({ urlId: standing.id, callback, state: "unread", problem });
    }
  }
}
