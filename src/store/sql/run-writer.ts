// Everything that one run writes, inside the caller's transaction.
import { eq, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";
import type {
  Claim,
  Effects,
  QueuedRequest,
  RequestResult,
  RunEnd,
  RunPlan,
  RunProgress,
  RunRules,
  Step,
  StopReason,
  Visited,
} from "../frontier.ts";
import { advance, endStates, limitReached } from "../run-progress.ts";
import type { Connection } from "./connection.ts";
import { noEffects, tally } from "./effects.ts";
import { KNOWN, LinkAdder } from "./link-adder.ts";
import { placeholders } from "./placeholders.ts";
import { type RequestQueue, requestQueue } from "./request-queue.ts";
import { isStartPage, ResultRecorder } from "./result-recorder.ts";
import { type Revisitor, revisitor } from "./revisitor.ts";
import { beginRun } from "./runs.ts";
import { dueUrls } from "./schedule.ts";
import { sitemapWatcher } from "./sitemap-watcher.ts";
import { TrapGuard } from "./trap-guard.ts";
import { type UrlHistory, type UrlStanding, urlHistory } from "./url-history.ts";

/** A URL that was skipped for one of these has yet to be fetched. */
const PUT_OFF: (string | null)[] = ["host_down", "rate_limited", "robots_unavailable"];

export class RunWriter {
  readonly runId: number;
  readonly queue: RequestQueue;
  readonly recorder: ResultRecorder;
  readonly #connection: Connection;
  readonly #rules: RunRules;
  readonly #history: UrlHistory;
  readonly #links: LinkAdder;
  readonly #revisitor: Revisitor;
  readonly #sitemaps: ReturnType<typeof sitemapWatcher>;
  readonly #traps: TrapGuard | undefined;
  readonly #addCount;
  /** Start pages and where they redirect to, since this process began: a resumed run fetches them again. */
  readonly #startKeys: Set<string>;

  /** Starts a run or resumes one, and queues what it begins with. The caller holds the spider's lock. */
  static async begin(connection: Connection, plan: RunPlan): Promise<{ writer: RunWriter; resumed: boolean }> {
    const { runId, resumed } = await beginRun(connection, plan);
    const writer = new RunWriter(connection, plan, runId);
    await writer.#seed(plan, resumed);
    return { writer, resumed };
  }

  constructor(connection: Connection, rules: RunRules, runId: number) {
    const { runCounts } = connection.tables;
    this.runId = runId;
    this.#connection = connection;
    this.#rules = rules;
    this.queue = requestQueue(connection, runId, rules.spider.versionId);
    this.#history = urlHistory(connection, rules.spider.id, runId, rules.fingerprint);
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
    this.#addCount = connection.db
      .insert(runCounts)
      .values({ runId, ...placeholders("outcome", "detail", "count") })
      .onConflictDoUpdate({
        target: [runCounts.runId, runCounts.outcome, runCounts.detail],
        set: { count: sql`run_counts.count + excluded.count` },
      })
      .prepare();
    this.#startKeys = new Set(rules.starts.map(({ key }) => key));
  }

  async claim(host: string, now: number, count: number): Promise<Claim> {
    const claim = await this.queue.claim(host, now, count);
    if (claim.requests.length === 0 || !this.#rules.trustsHistory) return claim;
    return { requests: await this.#history.withConditions(claim.requests) };
  }

  /** Moves `progress` on, and stops at the step that reaches a limit. */
  async record(batch: readonly Visited[], progress: RunProgress): Promise<Effects[]> {
    const [all, total, now] = [[] as Effects[], noEffects(), nowInIso()];
    for (const visited of batch) {
      if (limitReached(this.#rules.limits, progress)) break;
      const { request, step } = visited;
      const effects = noEffects();
      if (step.next === "complete") await this.#complete(request, step.result, effects, now);
      else if (step.next === "redirect") await this.#redirect(request, step, effects, now);
      else {
        await this.queue.retry(request, step);
        await this.#history.settle(request.urlId, "queued", step.reason, null);
        effects.hosts.add(new URL(request.url).host);
      }
      advance(progress, visited, effects);
      for (const { outcome, detail, count } of effects.counts) tally(total, outcome, detail, "", undefined, count);
      all.push(effects);
    }
    for (const count of total.counts) await this.#addCount.execute({ ...count });
    return all;
  }

  async end(stopReason: StopReason | null, progress: RunProgress): Promise<RunEnd> {
    const {
      db,
      tables: { runs },
    } = this.#connection;
    const { reported, recorded } = endStates(stopReason, progress);
    await db.update(runs).set({ state: recorded, stopReason, finishedAt: nowInIso() }).where(eq(runs.id, this.runId));
    return { state: reported, removed: await this.recorder.markRemoved() };
  }

  async #seed(plan: RunPlan, resumed: boolean): Promise<void> {
    const [unused, now] = [noEffects(), nowInIso()];
    await this.#links.addStarts(plan.starts, () => true, now);
    const isDone = (met: UrlStanding | undefined) =>
      met?.takenRunId === this.runId &&
      met.outcome !== "queued" &&
      met.outcome !== "failed" &&
      !PUT_OFF.includes(met.reason);
    await this.#links.addStarts(plan.generated, (key, met) => !isDone(met) && !this.#startKeys.has(key), now);
    if (!plan.takesDue) return;
    for await (const { id, key, route } of dueUrls(this.#connection, plan, resumed, Date.parse(now))) {
      if (!this.#startKeys.has(key)) await this.#revisitor.enqueue(await this.#history.get(id), route, unused, now);
    }
  }

  async #redirect(
    request: QueuedRequest,
    { status, target: given, route }: Step & { next: "redirect" },
    effects: Effects,
    now: string,
  ): Promise<void> {
    const target = (await this.#traps?.targetOf(given, effects)) ?? given;
    const reply = { status, etag: undefined, lastModified: undefined };
    await this.#history.fetched(
      request.urlId,
      { reply },
      { attempts: request.attempts + 1, redirectTo: target.url },
      now,
    );
    await this.#history.schedule(request.urlId, 0, null);
    await this.#finish(request, effects);
    await this.recorder.noteRedirect(request, target);
    const met = await this.#history.find(target.key);
    const needless = met && (await this.#whyNeedless(request, met));
    if (met && needless) {
      await this.#history.settleChain(request, "skipped", needless, met.known ? met.itemId : null);
      tally(effects, "skipped", needless.code, request.url, needless.message);
      return;
    }
    if (isStartPage(request)) this.#startKeys.add(target.key);
    const sighting = { ...target, foundOn: request.url, depth: request.depth, rule: route.rule };
    await this.#links.enqueue(met, sighting, route, effects, now, {
      via: [...request.via, request.urlId],
      quiet: request.quiet,
    });
  }

  async #complete(request: QueuedRequest, given: RequestResult, effects: Effects, now: string): Promise<void> {
    const result = (await this.#traps?.resultOf(request, given, effects)) ?? given;
    const { links: found, hasItem, triesNextRun } = await this.recorder.record(request, result, effects, now);
    const links = (await this.#traps?.linksOf(request, result, found, effects)) ?? found;
    const { revisit, kind } = request.extra ?? {};
    await this.#finish(request, effects, triesNextRun);
    // A 304 or an error brings no entries to compare.
    const isCompared = kind === "sitemap" && result.links !== undefined;
    const arrivals = isCompared ? await this.#sitemaps.compare(request, result, links, effects, now) : [];
    if (!revisit) await this.#links.addAll(links, request, !hasItem && kind !== "sitemap", effects, now);
    await this.#sitemaps.remember(request, arrivals);
    // Start pages and revisits must not use up a limit that is meant for what is new.
    const isOld = effects.item === "unchanged" && (revisit || (this.#rules.skipKnown && request.depth === 0));
    effects.isCounted = effects.item !== undefined && !isOld;
  }

  async #finish(request: QueuedRequest, effects: Effects, tryNextRun = false): Promise<void> {
    await (tryNextRun ? this.queue.defer(request.id) : this.queue.remove(request.id));
    effects.queuedDelta--;
  }

  async #whyNeedless(request: QueuedRequest, target: UrlStanding): Promise<Reason | undefined> {
    // A site may send a visitor away for a cookie and then back.
    if (target.id === request.urlId || request.via.includes(target.id)) return undefined;
    const duplicate: Reason = {
      code: "duplicate",
      message: `it redirects to ${target.url}, which this crawl has taken already`,
    };
    const holder = await this.queue.holderOf(target.id);
    if (holder?.state === "claimed") return duplicate;
    if (isStartPage(request)) return this.#startKeys.has(target.key) ? duplicate : undefined;
    const isTaken = target.takenRunId === this.runId;
    // A URL that redirected before, such as a consent page, may lead somewhere else this time.
    if (target.redirectTo !== null && !(isTaken && holder)) return undefined;
    if (isTaken) return duplicate;
    return this.#rules.skipKnown && target.known
      ? { ...KNOWN, message: `it redirects to ${target.url}, which gave an item in an earlier crawl` }
      : undefined;
  }
}
