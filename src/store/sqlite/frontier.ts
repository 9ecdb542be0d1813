import { count, eq, gt, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Route } from "../../spider/routing.ts";
import type { Claim, Effects, Frontier, QueuedRequest, RequestResult, RunPlan, RunState, Target } from "../store.ts";
import type { Connection } from "./connection.ts";
import { noEffects, tally } from "./effects.ts";
import { KNOWN, LinkAdder } from "./link-adder.ts";
import { placeholders } from "./placeholders.ts";
import { type RequestQueue, requestQueue } from "./request-queue.ts";
import { isStartPage, ResultRecorder } from "./result-recorder.ts";
import { beginRun } from "./runs.ts";
import { dueUrls } from "./schedule.ts";
import { frontier, hosts, runCounts, runs } from "./schema.ts";
import { type UrlHistory, type UrlStanding, urlHistory } from "./url-history.ts";

export class SqliteFrontier implements Frontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly waiting: Map<string, number>;
  readonly pauses: Map<string, number>;
  readonly #connection: Connection;
  readonly #unlock: () => void;
  readonly #plan: RunPlan;
  readonly #queue: RequestQueue;
  readonly #history: UrlHistory;
  readonly #links: LinkAdder;
  readonly #recorder: ResultRecorder;
  readonly #addCount;
  /** Start pages and where they redirect to, since this process began: a resumed run fetches them again. */
  readonly #startKeys: Set<string>;

  /** Call inside a transaction, with the spider's lock held. */
  constructor(connection: Connection, plan: RunPlan, unlock: () => void) {
    const { db } = connection;
    const { runId, resumed } = beginRun(connection, plan);
    this.runId = runId;
    this.resumed = resumed;
    this.#connection = connection;
    this.#unlock = unlock;
    this.#plan = plan;
    this.#queue = requestQueue(connection, runId, plan.spider.versionId);
    this.#history = urlHistory(connection, plan.spider.id, runId, plan.fingerprint);
    this.#links = new LinkAdder(plan, runId, this.#queue, this.#history);
    this.#recorder = new ResultRecorder(connection, plan, runId, this.#queue, this.#history);
    this.#addCount = db
      .insert(runCounts)
      .values({ runId, ...placeholders("outcome", "detail", "count") })
      .onConflictDoUpdate({
        target: [runCounts.runId, runCounts.outcome, runCounts.detail],
        set: { count: sql`count + excluded.count` },
      })
      .prepare();
    this.#startKeys = new Set(plan.starts.map(({ key }) => key));
    const [unused, now] = [noEffects(), nowInIso()];
    const start = ({ url, key, route }: RunPlan["starts"][number], met = this.#history.find(key)) =>
      this.#links.enqueue(met, { url, key, foundOn: null, depth: 0, rule: route.rule }, route, unused, now);
    for (const page of plan.starts) start(page);
    for (const page of plan.generated) {
      const met = this.#history.find(page.key);
      const isDone = met?.takenRunId === runId && met.outcome !== "queued" && met.outcome !== "failed";
      if (!isDone && !this.#startKeys.has(page.key)) start(page, met);
    }
    for (const { id, key, route } of plan.takesDue ? dueUrls(connection, plan, resumed, Date.parse(now)) : []) {
      const met = this.#history.get(id);
      if (this.#startKeys.has(key) || this.#queue.holderOf(id)) continue;
      const sighting = {
        url: met.url,
        key,
        foundOn: met.foundOn,
        depth: Math.max(1, met.depth),
        rule: route.rule,
        listedDate: met.listedDate ?? undefined,
      };
      this.#links.enqueue(met, sighting, route, unused, now, { isStale: true });
    }
    const byHost = db
      .select({ host: frontier.host, count: count() })
      .from(frontier)
      .where(eq(frontier.runId, runId))
      .groupBy(frontier.host);
    this.waiting = new Map(byHost.all().map((row) => [row.host, row.count]));
    const paused = db.select().from(hosts).where(gt(hosts.pausedUntil, Date.now()));
    this.pauses = new Map(paused.all().map((row) => [row.host, row.pausedUntil]));
  }

  async claim(host: string, now: number): Promise<Claim> {
    return this.#connection.write(() => {
      const claim = this.#queue.claim(host, now);
      const { request } = claim;
      if (!request || !this.#plan.trustsHistory) return claim;
      return {
        request: { ...request, conditions: this.#history.conditionsFor(request.urlId, !request.extra?.revisit) },
      };
    });
  }

  async release(request: QueuedRequest, retry?: { notBefore: number; reason: Reason }): Promise<void> {
    this.#connection.write(() => {
      if (!retry) return this.#queue.setState(request.id, "waiting");
      this.#queue.retry(request, retry.notBefore);
      this.#history.settle(request.urlId, "queued", retry.reason, null);
    });
  }

  async redirect(request: QueuedRequest, status: number, target: Target, route: Route): Promise<Effects> {
    return this.#change((effects, now) => {
      const reply = { status, etag: undefined, lastModified: undefined };
      this.#history.fetched(request.urlId, { reply }, { attempts: request.attempts + 1, redirectTo: target.url }, now);
      this.#history.schedule(request.urlId, 0, null);
      this.#finish(request, effects);
      const met = this.#history.find(target.key);
      const needless = met && this.#whyNeedless(request, met);
      if (met && needless) {
        this.#history.settleChain(request, "skipped", needless, met.known ? met.itemId : null);
        tally(effects, "skipped", needless.code, request.url, needless.message);
        return;
      }
      if (isStartPage(request)) this.#startKeys.add(target.key);
      const sighting = { ...target, foundOn: request.url, depth: request.depth, rule: route.rule };
      this.#links.enqueue(met, sighting, route, effects, now, {
        via: [...request.via, request.urlId],
        quiet: request.quiet,
      });
    });
  }

  async complete(request: QueuedRequest, result: RequestResult): Promise<Effects> {
    return this.#change((effects, now) => {
      const { links, hasItem, triesNextRun } = this.#recorder.record(request, result, effects, now);
      this.#finish(request, effects, triesNextRun);
      if (!request.extra?.revisit)
        this.#links.addAll(links, request, !hasItem && request.extra?.kind !== "sitemap", effects, now);
    });
  }

  async pauseHost(host: string, until: number): Promise<void> {
    const pausedUntil = Math.min(Math.ceil(until), Number.MAX_SAFE_INTEGER);
    const upsert = this.#connection.db
      .insert(hosts)
      .values({ host, pausedUntil })
      .onConflictDoUpdate({ target: hosts.host, set: { pausedUntil: sql`max(paused_until, excluded.paused_until)` } });
    this.#connection.write(() => upsert.run());
  }

  async close(state: Exclude<RunState, "running">, stopReason: string | null): Promise<number> {
    try {
      const finish = this.#connection.db.update(runs).set({ state, stopReason, finishedAt: nowInIso() });
      return this.#connection.write(() => {
        finish.where(eq(runs.id, this.runId)).run();
        return this.#recorder.markRemoved();
      });
    } finally {
      this.#unlock();
    }
  }

  #change(work: (effects: Effects, now: string) => void): Effects {
    const effects = noEffects();
    this.#connection.write(() => {
      work(effects, nowInIso());
      for (const { outcome, detail, count } of effects.counts) this.#addCount.run({ outcome, detail, count });
    });
    return effects;
  }

  #finish(request: QueuedRequest, effects: Effects, tryNextRun = false): void {
    if (tryNextRun) this.#queue.setState(request.id, "deferred");
    else this.#queue.remove(request.id);
    effects.queuedDelta--;
  }

  #whyNeedless(request: QueuedRequest, target: UrlStanding): Reason | undefined {
    // A site may send a visitor away for a cookie and then back.
    if (target.id === request.urlId || request.via.includes(target.id)) return undefined;
    const duplicate: Reason = {
      code: "duplicate",
      message: `it redirects to ${target.url}, which this crawl has taken already`,
    };
    const holder = this.#queue.holderOf(target.id);
    if (holder?.state === "claimed") return duplicate;
    if (isStartPage(request)) return this.#startKeys.has(target.key) ? duplicate : undefined;
    const isTaken = target.takenRunId === this.runId;
    // A URL that redirected before, such as a consent page, may lead somewhere else this time.
    if (target.redirectTo !== null && !(isTaken && holder)) return undefined;
    if (isTaken) return duplicate;
    return this.#plan.skipKnown && target.known
      ? { ...KNOWN, message: `it redirects to ${target.url}, which gave an item in an earlier crawl` }
      : undefined;
  }
}
