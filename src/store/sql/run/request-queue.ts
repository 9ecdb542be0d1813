import { and, asc, count, desc, eq, lte, min, sql } from "drizzle-orm";
import type { Route, RouteExtra } from "../../../spider/routing.ts";
import type { Claim, QueuedRequest, Step } from "../../frontier.ts";
import type { RawRow } from "../connection.ts";
import { limitOf, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";
import type { BufferedConnection } from "../write-buffer.ts";

/** A redirect is finished before anything new is begun. */
const REDIRECT_PRIORITY = 10;
/** A sitemap in an index waits until the pages of the one before it are under way, which keeps the frontier small. */
const SITEMAP_PRIORITY = -100_000;
/** What is new goes before retries and revisits. */
const SCHEDULED_PRIORITY = -200_000;
/** No spider has this version, so a request that is stored with it always counts as stale. */
const NO_VERSION = 0;

type FrontierRow = Tables["frontier"]["$inferSelect"];

type RequestIds = Pick<FrontierRow, "id" | "urlId">;

export interface NewRequest {
  urlId: number;
  url: string;
  depth: number;
  route: Route;
  /** The ids of the URLs that redirected here. */
  via?: number[];
  /** The listing pages in a row before it that had nothing new. */
  quiet?: number;
  /** Its route comes from an earlier run, and must be put to today's rules. */
  isStale?: boolean;
}

/** Breadth first, and at each depth pages that give items before those that only lead on. */
function priorityOf({ depth, route, via, isStale }: NewRequest): number {
  if (via) return REDIRECT_PRIORITY;
  if (isStale) return SCHEDULED_PRIORITY;
  if (route.extra?.kind === "sitemap" && depth > 0) return SITEMAP_PRIORITY;
  const givesItem = route.callback !== null;
  return -2 * depth + Number(givesItem);
}

/** A sitemap is claimed alone, since its pages must go before the next sitemap. */
function upToSitemap(due: FrontierRow[]): FrontierRow[] {
  const sitemapAt = due.findIndex(({ extra }) => extra?.kind === "sitemap");
  return sitemapAt < 0 ? due : due.slice(0, Math.max(1, sitemapAt));
}

export function requestOf(row: FrontierRow, versionId: number): QueuedRequest {
  const { id, urlId, url, depth, attempts, via, rule, callback, follow, quiet } = row;
  const extra = row.extra ?? undefined;
  const isStale = row.versionId !== versionId;
  return { id, urlId, url, depth, attempts, via, rule, callback, follow, quiet, extra, isStale };
}

/** One run's rows in the `frontier` table, changed inside the caller's transaction. */
export function requestQueue(
  { db, dialect, buffer, tables: { frontier } }: BufferedConnection,
  runId: number,
  versionId: number,
) {
  const ofRun = eq(frontier.runId, runId);
  const waitingAtHost = and(ofRun, eq(frontier.host, value("host")), eq(frontier.state, "waiting"));
  const findDue = db
    .select()
    .from(frontier)
    .where(and(waitingAtHost, lte(frontier.notBefore, value("now"))))
    .orderBy(desc(frontier.priority), asc(frontier.id))
    .limit(limitOf(value("count")))
    .prepare();
  const findSoonest = db
    .select({ at: min(frontier.notBefore) })
    .from(frontier)
    .where(waitingAtHost)
    .prepare();
  const { id, urlId, state, rule, callback, follow, extra } = frontier;
  const ofUrls = db
    .select({ id, urlId, state, rule, callback, follow, extra })
    .from(frontier)
    .where(and(dialect.within(frontier.runId, runId), dialect.numberIn(urlId, value("urlIds"))));
  // Shards claim without the spider's lock, so only this keeps a waiting request from them while it is being replaced.
  const findByUrls = dialect.locking(ofUrls).prepare();
  const setClaimed = db
    .update(frontier)
    .set({ state: "claimed" })
    .where(dialect.numberIn(frontier.id, value("ids")))
    .prepare();
  const findUnfinished = db
    .select({ id: frontier.id })
    .from(frontier)
    .where(and(ofRun, sql`${frontier.state} != 'deferred'`))
    .limit(limitOf(1))
    .prepare();

  const byUrl = buffer.lookup([frontier], async (urlIds: number[]) => {
    const found = await findByUrls.execute({ urlIds: dialect.list(urlIds) });
    return found.map((queued) => [queued.urlId, queued] as const);
  });

  function change(request: RequestIds, changes: RawRow): void {
    buffer.update(frontier, request.id, changes);
    byUrl.drop(request.urlId);
  }

  function rowOf(request: NewRequest) {
    const { urlId, url, depth, route, via = [], quiet = 0, isStale } = request;
    return {
      runId,
      urlId,
      url,
      depth,
      quiet,
      host: new URL(url).host,
      state: "waiting",
      versionId: isStale ? NO_VERSION : versionId,
      priority: priorityOf(request),
      rule: route.rule,
      callback: route.callback,
      follow: Number(route.follow),
      via: JSON.stringify(via),
      extra: route.extra ? JSON.stringify(route.extra) : null,
    };
  }

  return {
    /** This run's request for a URL, if it has one. */
    requestFor: (urlId: number) => byUrl.get(urlId),
    /** For `requestFor` and `remove`. */
    readAhead: (urlIds: readonly number[]) => byUrl.getAll(urlIds),
    /** Gives the route that the request had last. */
    async remove(request: RequestIds): Promise<Route | undefined> {
      const queued = await byUrl.get(request.urlId);
      if (queued?.id !== request.id) return undefined;
      buffer.delete(frontier, request.id);
      byUrl.set(request.urlId, undefined);
      return { rule: queued.rule, callback: queued.callback, follow: queued.follow, extra: queued.extra ?? undefined };
    },
    setRoute: (request: RequestIds, { rule, callback, follow, extra }: Route) =>
      change(request, { rule, callback, follow: Number(follow), extra: JSON.stringify(extra) }),
    /** Whether no request waits or is under way. */
    async isDrained(): Promise<boolean> {
      await buffer.flush([frontier]);
      return (await findUnfinished.execute()).length === 0;
    },
    setExtra: (request: RequestIds, extra: RouteExtra) => change(request, { extra: JSON.stringify(extra) }),
    /** Leaves a request for the next run. */
    defer: (request: RequestIds) => change(request, { state: "deferred" }),
    retry(request: QueuedRequest, { notBefore, isExcused }: Step & { next: "retry" }): void {
      const attempts = isExcused ? request.attempts : request.attempts + 1;
      change(request, { state: "waiting", attempts, notBefore: Math.ceil(notBefore) });
    },

    /** Returns the request's host. */
    add(request: NewRequest): string {
      const row = rowOf(request);
      buffer.insert(frontier, row);
      byUrl.drop(request.urlId);
      return row.host;
    },

    /** The host's next requests. Call `markClaimed` for them in the same transaction. Neither uses the buffer. */
    async dueAt(host: string, now: number, count: number): Promise<Claim> {
      const rows = upToSitemap(await findDue.execute({ host, now, count }));
      if (rows.length > 0) return { requests: rows.map((row) => requestOf(row, versionId)) };
      const [soonest] = await findSoonest.execute({ host });
      return { requests: [], nextAt: soonest?.at ?? undefined };
    },
    markClaimed: (requests: readonly QueuedRequest[]) =>
      setClaimed.execute({ ids: dialect.list(requests.map((request) => request.id)) }),

    async waitingByHost(): Promise<Map<string, number>> {
      await buffer.flush([frontier]);
      const rows = await db
        .select({ host: frontier.host, count: count() })
        .from(frontier)
        .where(and(ofRun, sql`${frontier.state} != 'deferred'`))
        .groupBy(frontier.host);
      return new Map(rows.map((row) => [row.host, row.count]));
    },
  };
}

export type RequestQueue = ReturnType<typeof requestQueue>;
