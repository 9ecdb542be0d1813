import { count, eq, gt, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import { Recent } from "../../core/recent.ts";
import type { Route } from "../../spider/routing.ts";
import type {
  Claim,
  Effects,
  FoundLink,
  Frontier,
  QueuedRequest,
  RequestResult,
  RunPlan,
  RunState,
  Target,
} from "../store.ts";
import type { Connection } from "./connection.ts";
import { itemWriter } from "./item-writer.ts";
import { placeholders } from "./placeholders.ts";
import { requestQueue } from "./request-queue.ts";
import { beginRun } from "./runs.ts";
import { frontier, hosts, runCounts, runs } from "./schema.ts";
import { type Sighting, type UrlStanding, urlHistory } from "./url-history.ts";

const KNOWN: Reason = { code: "known", message: "it gave an item in an earlier crawl" };
const REMEMBERED_LINKS = 4000;

const isStartPage = ({ depth, extra }: QueuedRequest) => depth === 0 && extra?.source !== "template";

function tally(
  effects: Effects,
  outcome: Outcome,
  detail: string,
  url: string,
  message: string | undefined,
  change = 1,
): void {
  const same = effects.counts.find((entry) => entry.outcome === outcome && entry.detail === detail);
  if (same) same.count += change;
  else effects.counts.push({ outcome, detail, count: change, url, message });
}

export class SqliteFrontier implements Frontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly waiting: Map<string, number>;
  readonly pauses: Map<string, number>;
  readonly #connection: Connection;
  readonly #unlock: () => void;
  readonly #skipKnown: boolean;
  readonly #queue;
  readonly #history;
  readonly #items;
  readonly #addCount;
  /** Start pages and where they redirect to, since this process began: a resumed run fetches them again. */
  readonly #startKeys: Set<string>;
  /** Spares a lookup for the links that every page repeats. A failed write ends the run, so it is never stale. */
  readonly #settled = new Recent<string, "taken" | "refused">(REMEMBERED_LINKS);

  /** Call inside a transaction, with the spider's lock held. */
  constructor(connection: Connection, plan: RunPlan, unlock: () => void) {
    const { db } = connection;
    const { runId, resumed } = beginRun(connection, plan);
    this.runId = runId;
    this.resumed = resumed;
    this.#connection = connection;
    this.#unlock = unlock;
    this.#skipKnown = plan.skipKnown;
    this.#queue = requestQueue(connection, runId, plan.spider.versionId);
    this.#history = urlHistory(connection, plan.spider.id, runId);
    this.#items = itemWriter(connection, plan.spider.id, runId);
    this.#addCount = db
      .insert(runCounts)
      .values({ runId, ...placeholders("outcome", "detail", "count") })
      .onConflictDoUpdate({
        target: [runCounts.runId, runCounts.outcome, runCounts.detail],
        set: { count: sql`count + excluded.count` },
      })
      .prepare();
    this.#startKeys = new Set(plan.starts.map(({ key }) => key));
    const [unused, now] = [noEffects(), new Date().toISOString()];
    const start = ({ url, key, route }: RunPlan["starts"][number], met = this.#history.find(key)) =>
      this.#enqueue(met, { url, key, foundOn: null, depth: 0, rule: route.rule }, route, unused, now);
    for (const page of plan.starts) start(page);
    for (const page of plan.generated) {
      const met = this.#history.find(page.key);
      const isDone = met?.takenRunId === runId && met.outcome !== "queued" && met.outcome !== "failed";
      if (!isDone && !this.#startKeys.has(page.key)) start(page, met);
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
    return this.#connection.write(() => this.#queue.claim(host, now));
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
      this.#finish(request, effects);
      const met = this.#history.find(target.key);
      const needless = met && this.#whyNeedless(request, met);
      if (met && needless) {
        this.#settleChain(request, "skipped", needless, met.known ? met.itemId : null);
        tally(effects, "skipped", needless.code, request.url, needless.message);
        return;
      }
      if (isStartPage(request)) this.#startKeys.add(target.key);
      const sighting = { ...target, foundOn: request.url, depth: request.depth, rule: route.rule };
      this.#enqueue(met, sighting, route, effects, now, [...request.via, request.urlId]);
    });
  }

  async complete(request: QueuedRequest, result: RequestResult): Promise<Effects> {
    return this.#change((effects, now) => {
      const { urlId } = request;
      const { outcome, reason, item, snapshot } = result;
      const snapshotId = snapshot ? this.#items.saveSnapshot(urlId, snapshot, now) : null;
      const saved = item && this.#items.saveItem(this.#history.get(urlId).key, item, { urlId, snapshotId }, now);
      if (result.reply || outcome === "failed") {
        this.#history.fetched(
          urlId,
          result,
          { attempts: request.attempts + 1, redirectTo: result.refusedRedirect, snapshotId },
          now,
        );
      }
      this.#settleChain(request, outcome, reason, saved?.itemId ?? null);
      if (snapshotId !== null) this.#items.dropOlderSnapshots(urlId, snapshotId);
      this.#finish(request, effects, result.tryNextRun);
      tally(effects, outcome, item?.source ?? reason?.code ?? "", request.url, reason?.message);
      effects.item = saved?.change;
      for (const link of result.links ?? []) this.#addLink(link, request, effects, now);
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

  async close(state: Exclude<RunState, "running">, stopReason: string | null): Promise<void> {
    try {
      const finish = this.#connection.db.update(runs).set({ state, stopReason, finishedAt: new Date().toISOString() });
      this.#connection.write(() => finish.where(eq(runs.id, this.runId)).run());
    } finally {
      this.#unlock();
    }
  }

  #change(work: (effects: Effects, now: string) => void): Effects {
    const effects = noEffects();
    this.#connection.write(() => {
      work(effects, new Date().toISOString());
      for (const { outcome, detail, count } of effects.counts) this.#addCount.run({ outcome, detail, count });
    });
    return effects;
  }

  #finish(request: QueuedRequest, effects: Effects, tryNextRun = false): void {
    if (tryNextRun) this.#queue.setState(request.id, "deferred");
    else this.#queue.remove(request.id);
    effects.queuedDelta--;
  }

  /** The URLs that redirected here share the request's end. */
  #settleChain(
    { via, urlId }: QueuedRequest,
    outcome: Outcome,
    reason: Reason | undefined,
    itemId: number | null,
  ): void {
    for (const id of new Set([...via, urlId])) this.#history.settle(id, outcome, reason, itemId);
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
    return this.#skipKnown && target.known
      ? { ...KNOWN, message: `it redirects to ${target.url}, which gave an item in an earlier crawl` }
      : undefined;
  }

  #addLink(link: FoundLink, from: QueuedRequest, effects: Effects, now: string): void {
    const { url, key, route, refusal, listedDate, depth = from.depth + 1 } = link;
    const hasRow = route?.extra?.row !== undefined;
    const settled = this.#settled.get(key);
    if ((settled === "taken" && !hasRow) || (settled && refusal)) return;
    const met = this.#history.find(key);
    const isTaken = met?.takenRunId === this.runId;
    this.#settled.set(key, isTaken || route ? "taken" : "refused");
    // A row's data is worth more than a plain link to the same page that is still waiting.
    const holder = isTaken && hasRow ? this.#queue.holderOf(met.id) : undefined;
    if (isTaken && !(holder?.state === "waiting" && !holder.extra)) return;
    const sighting = { url, key, foundOn: from.url, depth, rule: route?.rule ?? null, listedDate };
    if (refusal) {
      // A refusal never hides what an earlier fetch gave.
      if (met && (met.outcome !== "skipped" || met.seenRunId === this.runId)) return;
      this.#history.meet(met, sighting, refusal, now);
      tally(effects, "skipped", refusal.code, url, refusal.message);
    } else if (this.#skipKnown && met?.known) {
      this.#history.passOver(met.id);
      tally(effects, "skipped", KNOWN.code, url, KNOWN.message);
    } else this.#enqueue(met, sighting, route, effects, now);
  }

  #enqueue(
    met: UrlStanding | undefined,
    sighting: Sighting,
    route: Route,
    effects: Effects,
    now: string,
    via?: number[],
  ): void {
    const wasRefused = met?.outcome === "skipped" && met.seenRunId === this.runId && met.takenRunId !== this.runId;
    if (wasRefused) tally(effects, "skipped", met.reason ?? "", sighting.url, undefined, -1);
    const urlId = this.#history.meet(met, sighting, undefined, now);
    // An earlier run may have left a request for it, which this fresher one replaces.
    const holder = met && this.#queue.holderOf(urlId);
    if (holder?.state === "claimed") return;
    if (holder) this.#queue.remove(holder.id);
    if (holder?.state !== "waiting") effects.queuedDelta++;
    effects.hosts.add(this.#queue.add({ urlId, url: sighting.url, depth: sighting.depth, route, via }));
  }
}

function noEffects(): Effects {
  return { counts: [], queuedDelta: 0, hosts: new Set() };
}
