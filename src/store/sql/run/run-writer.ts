// Everything that one run writes, inside the caller's transaction.
import { eq, sql } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { Count, Reason } from "../../../core/outcomes.ts";
import type { Route } from "../../../spider/routing.ts";
import type {
  Claim,
  Effects,
  ItemChange,
  QueuedRequest,
  RunEnd,
  RunPlan,
  RunProgress,
  RunRules,
  Step,
  StopReason,
  Visited,
} from "../../frontier.ts";
import { digestOf } from "../../item-values.ts";
import { isNextPage, isStartPage } from "../../request-kinds.ts";
import { advance, endStates, isStoredForRows, limitReached, noProgress, PUT_OFF, rowsIn } from "../../run-progress.ts";
import type { Connection } from "../connection.ts";
import { type LedgerWriter, ledgerWriter, readLedger } from "../jobs/ledgers.ts";
import { forgetQueuedLosses, recordLosses } from "../overview/run-losses.ts";
import { placeholders } from "../placeholders.ts";
import { ListingReviewer } from "../rows/listing-reviewer.ts";
import { TrapGuard } from "../traps/trap-guard.ts";
import { announceCrawlEnd } from "../webhooks/crawl-end.ts";
import { type BufferedConnection, buffered } from "../write-buffer.ts";
import { isReadByEveryRun, KNOWN } from "./earlier-fetch.ts";
import { noEffects, tally } from "./effects.ts";
import { LinkAdder } from "./link-adder.ts";
import { readAhead } from "./read-ahead.ts";
import { type RequestQueue, requestQueue } from "./request-queue.ts";
import { type Completion, ResultRecorder } from "./result-recorder.ts";
import { type Revisitor, revisitor } from "./revisitor.ts";
import { beginRun } from "./runs.ts";
import { dueUrls } from "./schedule.ts";
import { sitemapWatcher } from "./sitemap-watcher.ts";
import { type UrlHistory, type UrlStanding, urlHistory } from "./url-history.ts";

type RedirectStep = Step & { next: "redirect" };

/** Whether a run has had its answer from a URL, so that it need not ask again when it is resumed. */
function isDoneInRun(standing: UrlStanding | undefined, runId: number): boolean {
  if (standing?.takenRunId !== runId) return false;
  return standing.outcome !== "queued" && standing.outcome !== "failed" && !PUT_OFF.includes(standing.reason);
}

/** A result lacks its item's digest if a plugin has changed the item. */
function withDigest(visited: Visited): Visited {
  const { request, step } = visited;
  if (step.next !== "complete" || !step.result.item || step.result.digest) return visited;
  return { request, step: { ...step, result: { ...step.result, digest: digestOf(step.result.item) } } };
}

interface BegunRun {
  writer: RunWriter;
  resumed: boolean;
  /** What counts towards the limits already, since the same job did it before. */
  progress: RunProgress;
}

export class RunWriter {
  readonly runId: number;
  readonly queue: RequestQueue;
  readonly recorder: ResultRecorder;
  readonly #connection: BufferedConnection;
  readonly #rules: RunRules;
  readonly #history: UrlHistory;
  readonly #links: LinkAdder;
  readonly #revisitor: Revisitor;
  readonly #sitemaps: ReturnType<typeof sitemapWatcher>;
  readonly #traps: TrapGuard | undefined;
  readonly #listings: ListingReviewer | undefined;
  readonly #ledger: LedgerWriter | undefined;
  readonly #addCount: (count: Count) => void;
  /**
   * The start pages, and the pages that they have redirected to. It is not stored, since a resumed run fetches them
   * again.
   */
  readonly #startKeys: Set<string>;
  readonly #archive: RunPlan["archive"];
  #hasAddedUnlinked = false;

  /** Starts a run or resumes one, and queues what it begins with. The caller holds the spider's lock. */
  static async begin(connection: Connection, plan: RunPlan): Promise<BegunRun> {
    const earlier = plan.jobId === undefined ? undefined : await readLedger(connection, plan.jobId);
    // A job that goes on must not forget what it has done itself.
    const { runId, resumed } = await beginRun(connection, { ...plan, reset: plan.reset && !earlier });
    const writer = new RunWriter(connection, plan, runId, plan.archive);
    await writer.#connection.buffer.during(() => writer.#seed(plan, resumed));
    if (resumed) await forgetQueuedLosses(connection, runId);
    const progress = await writer.#ledger?.begin(earlier, resumed, await writer.queue.waitingByHost());
    return { writer, resumed, progress: progress ?? noProgress() };
  }

  constructor(unbuffered: Connection, rules: RunRules, runId: number, archive?: RunPlan["archive"]) {
    const connection = buffered(unbuffered);
    const { runCounts } = connection.tables;
    this.runId = runId;
    this.#connection = connection;
    this.#rules = rules;
    this.#archive = archive;
    this.queue = requestQueue(connection, runId, rules.spider.versionId);
    this.#history = urlHistory(connection, rules.spider.id, runId, rules.fingerprint, archive !== undefined);
    this.#links = new LinkAdder(rules, runId, this.queue, this.#history);
    this.#revisitor = revisitor(connection, { runId, queue: this.queue, history: this.#history, links: this.#links });
    this.#sitemaps = sitemapWatcher(connection, {
      runId,
      history: this.#history,
      revisitor: this.#revisitor,
      trustsHistory: rules.trustsHistory,
    });
    this.recorder = new ResultRecorder(connection, rules, runId, this.queue, this.#history);
    if (rules.escapesTraps) this.#traps = new TrapGuard(connection, rules.spider.id, runId, this.queue, this.#history);
    if (rules.rowCallbacks?.length)
      this.#listings = new ListingReviewer(connection, rules, { runId, history: this.#history, links: this.#links });
    if (rules.jobId !== undefined) this.#ledger = ledgerWriter(connection, rules.jobId, runId);
    const addCount = connection.db
      .insert(runCounts)
      .values({ runId, ...placeholders("outcome", "detail", "count") })
      .onConflictDoUpdate({
        target: [runCounts.runId, runCounts.outcome, runCounts.detail],
        set: { count: sql`run_counts.count + excluded.count` },
      })
      .prepare();
    this.#addCount = connection.buffer.gathering(runCounts, (counts: Count[]) =>
      connection.together(counts.map((count) => () => addCount.execute({ ...count }))),
    );
    this.#startKeys = new Set(rules.starts.map(({ key }) => key));
  }

  async claim(host: string, now: number, count: number): Promise<Claim> {
    const claim = await this.queue.dueAt(host, now, count);
    if (claim.requests.length === 0) return claim;
    const [, requests] = await this.#connection.together([
      () => this.queue.markClaimed(claim.requests),
      () => this.withConditions(claim.requests),
    ]);
    return { requests };
  }

  /** Makes the requests conditional, where a 304 would do. It takes one read, which does not use the buffer. */
  async withConditions(requests: QueuedRequest[]): Promise<QueuedRequest[]> {
    return this.#rules.trustsHistory ? this.#history.withConditions(requests) : requests;
  }

  /** Records the steps in order and moves `progress` on. It stops after the step that reaches a limit. */
  record(given: readonly Visited[], progress: RunProgress): Promise<Effects[]> {
    const batch = given.map(withDigest);
    const { queue, recorder } = this;
    const readers = { queue, items: recorder.items, history: this.#history, links: this.#links, traps: this.#traps };
    return this.#connection.buffer.during(async () => {
      await readAhead(this.#connection, readers, batch);
      return this.#recordInOrder(batch, progress);
    });
  }

  async end(stopReason: StopReason | null, progress: RunProgress): Promise<RunEnd> {
    const { db, buffer, tables } = this.#connection;
    const { runs } = tables;
    const { reported, recorded } = endStates(stopReason, progress);
    await db.update(runs).set({ state: recorded, stopReason, finishedAt: nowInIso() }).where(eq(runs.id, this.runId));
    const removed = this.#archive ? 0 : await buffer.during(() => this.recorder.markRemoved());
    const { hasStartFailed } = this.recorder.absences;
    const mayRemoveRows = stopReason === null && !this.#archive;
    const ofRows = mayRemoveRows ? await this.#listings?.markRemoved(hasStartFailed) : undefined;
    const end = { state: reported, removed: removed + (ofRows?.removed ?? 0), unconfirmed: ofRows?.unconfirmed };
    await this.#ledger?.end(end, stopReason);
    await announceCrawlEnd(this.#connection, this.runId, reported, stopReason);
    return end;
  }

  async #recordInOrder(batch: readonly Visited[], progress: RunProgress): Promise<Effects[]> {
    const { limits } = this.#rules;
    const now = nowInIso();
    const effectsOfSteps: Effects[] = [];
    const total = noEffects();
    for (const visited of batch) {
      if (limitReached(limits, progress)) break;
      const effects = noEffects();
      const room = limits.items > 0 ? limits.items - progress.items : Number.POSITIVE_INFINITY;
      await this.#recordStep(visited, room, effects, now);
      advance(progress, visited, effects);
      const mayGoOn = visited === batch.at(-1) && !limitReached(limits, progress) && !progress.hostDown;
      if (mayGoOn) await this.#refillIfDrained(visited.request, effects, now);
      for (const { outcome, detail, count } of effects.counts) tally(total, outcome, detail, "", undefined, count);
      effectsOfSteps.push(effects);
    }
    for (const count of total.counts) this.#addCount(count);
    await this.#countRows(effectsOfSteps);
    await recordLosses(this.#connection, this.runId, batch, effectsOfSteps);
    await this.#ledger?.add(batch, effectsOfSteps, progress);
    return effectsOfSteps;
  }

  /**
   * With no request left, a live crawl rechecks its listings, and an archive's adds the pages that no link has led to.
   * Those come last, so that a page which a link does lead to gets that link's route and data.
   */
  async #refillIfDrained(last: QueuedRequest, effects: Effects, now: string): Promise<void> {
    const mayHaveMore = this.#archive ? !this.#hasAddedUnlinked : this.#listings !== undefined;
    if (!mayHaveMore || !(await this.queue.isDrained())) return;
    await this.#connection.buffer.flush();
    if (!this.#archive) return this.#listings?.queueRechecks(effects, now);
    this.#hasAddedUnlinked = true;
    const from = { ...last, url: "archive:", depth: 0, quiet: 0, extra: undefined };
    await this.#links.addAll(this.#archive.unlinked(), from, false, effects, now);
  }

  async #countRows(effectsOfSteps: readonly Effects[]): Promise<void> {
    const { db, tables } = this.#connection;
    const { runs } = tables;
    const ofRowPages = effectsOfSteps.filter(isStoredForRows);
    if (ofRowPages.length === 0) return;
    const rows = ofRowPages.reduce((sum, effects) => sum + rowsIn(effects), 0);
    await db
      .update(runs)
      .set({
        rowCount: sql`${runs.rowCount} + ${rows}`,
        rowPageCount: sql`${runs.rowPageCount} + ${ofRowPages.length}`,
      })
      .where(eq(runs.id, this.runId));
  }

  /** Queues the start pages, the generated URLs, and the retries and revisits that are due. */
  async #seed(plan: RunPlan, resumed: boolean): Promise<void> {
    const now = nowInIso();
    await this.#links.addStarts(plan.starts, () => true, now);
    const isStillWanted = (key: string, standing: UrlStanding | undefined) =>
      !isDoneInRun(standing, this.runId) && !this.#startKeys.has(key);
    await this.#links.addStarts(plan.generated, isStillWanted, now);
    if (!plan.takesDue) return;
    const unreported = noEffects();
    await this.#connection.buffer.flush();
    for await (const batch of dueUrls(this.#connection, plan, resumed, Date.parse(now))) {
      const due = batch.filter(({ key, route }) => !this.#startKeys.has(key) && !isReadByEveryRun(route, plan));
      const ids = due.map(({ id }) => id);
      await this.#connection.together([() => this.#history.getAll(ids), () => this.queue.readAhead(ids)]);
      for (const { id, route } of due)
        await this.#revisitor.enqueue(await this.#history.get(id), route, unreported, now);
    }
  }

  #recordStep({ request, step }: Visited, room: number, effects: Effects, now: string): Promise<void> {
    switch (step.next) {
      case "complete":
        return this.#complete({ request, result: step.result, room }, effects, now);
      case "redirect":
        return this.#redirect(request, step, effects, now);
      case "retry":
        return this.#retry(request, step, effects);
    }
  }

  async #retry(request: QueuedRequest, step: Step & { next: "retry" }, effects: Effects): Promise<void> {
    this.queue.retry(request, step);
    await this.#history.settle(request.urlId, "queued", step.reason, null);
    effects.hosts.add(new URL(request.url).host);
  }

  async #redirect(request: QueuedRequest, step: RedirectStep, effects: Effects, now: string): Promise<void> {
    const { urlId, url, depth, via, quiet } = request;
    const { status, route } = step;
    const target = (await this.#traps?.targetOf(step.target, effects)) ?? step.target;
    const reply = { status, etag: undefined, lastModified: undefined };
    await this.#history.recordFetch(urlId, { reply }, { attempts: request.attempts + 1, redirectTo: target.url }, now);
    // A page of rows that redirects may have to be asked for again without a link.
    const { rule, callback, follow, extra } = request;
    const ownRoute = isReadByEveryRun(request, this.#rules) ? { rule, callback, follow, extra } : undefined;
    await this.#history.schedule(urlId, 0, null, ownRoute);
    await this.#dequeue(request, effects);
    await this.recorder.noteRedirect(request, target);
    const standing = await this.#history.find(target.key);
    const needless = standing && (await this.#whyNotToFollow(request, standing, route));
    if (standing && needless) {
      await this.#history.settleWithRedirects(request, "skipped", needless, standing.known ? standing.itemId : null);
      tally(effects, "skipped", needless.code, url, needless.message);
      const rowRequest = await this.recorder.rows.rowRequestOf(request);
      if (rowRequest) await this.recorder.rows.recordNeedlessRedirect(rowRequest, needless);
      return;
    }
    if (isStartPage(request)) this.#startKeys.add(target.key);
    const sighting = { ...target, foundOn: url, depth, rule: route.rule };
    await this.#links.enqueue(standing, sighting, route, effects, now, { via: [...via, urlId], quiet });
  }

  async #complete({ request, result: given, room }: Completion, effects: Effects, now: string): Promise<void> {
    const result = (await this.#traps?.resultOf(request, given, effects)) ?? given;
    const recorded = await this.recorder.record({ request, result, room }, effects, now);
    const { links: found, hasItem, triesNextRun, rowRequest } = recorded;
    const links = (await this.#traps?.linksOf(request, result, found, effects)) ?? found;
    const lastRoute = await this.#dequeue(request, effects, { triesNextRun });
    const isSitemap = request.extra?.kind === "sitemap";
    // A 304 or an error brings no entries to compare.
    const hasEntries = isSitemap && result.links !== undefined;
    // Against an archive's old sitemap, every newer page would seem to have left.
    const arrivals =
      hasEntries && !this.#archive ? await this.#sitemaps.compare(request, result, links, effects, now) : [];
    const isListing = !hasItem && !isSitemap;
    // An old cursor leads through its whole listing again, so a recheck goes on only if it has found a row.
    const isIdleRecheck = rowRequest?.isRechecked && rowsIn(effects) === 0;
    if (!request.extra?.revisit && !isIdleRecheck) {
      await this.#links.addAll(links, request, isListing, effects, now);
      if (this.#listings) await this.recorder.rows.noteCutLinks(links, rowRequest);
    }
    const hasBecomeNextPage = lastRoute && isNextPage(lastRoute.extra) && lastRoute.callback !== request.callback;
    if (hasBecomeNextPage) await this.#requeue(request, lastRoute, effects, now);
    await this.#sitemaps.remember(request, arrivals);
    effects.isCounted = this.#countsTowardsLimit(request, effects.item);
  }

  /** An unchanged start page or revisit must not use up a limit that is meant for what is new. */
  #countsTowardsLimit({ depth, extra }: QueuedRequest, change: ItemChange | undefined): boolean {
    if (change !== "unchanged") return change !== undefined;
    const isFetchedAlthoughKnown = extra?.revisit || (this.#rules.skipKnown && depth === 0);
    return !isFetchedAlthoughKnown;
  }

  /** Gives the route that the request had last, unless it is left for the next run. */
  async #dequeue(request: QueuedRequest, effects: Effects, { triesNextRun = false } = {}): Promise<Route | undefined> {
    effects.queuedDelta--;
    if (!triesNextRun) return this.queue.remove(request);
    this.queue.defer(request);
    return undefined;
  }

  async #requeue({ urlId, depth }: QueuedRequest, route: Route, effects: Effects, now: string): Promise<void> {
    const standing = await this.#history.get(urlId);
    const { url, key, foundOn } = standing;
    await this.#links.enqueue(standing, { url, key, foundOn, depth, rule: route.rule }, route, effects, now);
  }

  /** Why a redirect to a URL that has a history needs no request. Nothing if it does. */
  async #whyNotToFollow(request: QueuedRequest, target: UrlStanding, route: Route): Promise<Reason | undefined> {
    // A site may send a visitor away for a cookie and then back.
    const leadsBack = target.id === request.urlId || request.via.includes(target.id);
    if (leadsBack) return undefined;
    const duplicate: Reason = {
      code: "duplicate",
      message: `it redirects to ${target.url}, which this crawl has taken already`,
    };
    const queued = await this.queue.requestFor(target.id);
    if (queued?.state === "claimed") return duplicate;
    if (isStartPage(request)) return this.#startKeys.has(target.key) ? duplicate : undefined;
    const isTaken = target.takenRunId === this.runId;
    if (isTaken && queued) return duplicate;
    // A URL that redirected before, such as a consent page, may lead somewhere else this time.
    if (target.redirectTo !== null) return undefined;
    if (isTaken) return duplicate;
    if (!this.#rules.skipKnown || !target.known || isReadByEveryRun(route, this.#rules)) return undefined;
    return { ...KNOWN, message: `it redirects to ${target.url}, which gave an item in an earlier crawl` };
  }
}
