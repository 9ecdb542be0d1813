import { and, asc, count, desc, eq, lte, min, sql } from "drizzle-orm";
import type { Route, RouteExtra } from "../../../spider/routing.ts";
import type { Claim, QueuedRequest, Step } from "../../frontier.ts";
import type { Connection } from "../connection.ts";
import { limitOf, placeholders, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";

/** A redirect is finished before anything new is begun. */
const REDIRECT_PRIORITY = 10;
/** A sitemap in an index waits until the pages of the one before it are under way, which keeps the frontier small. */
const SITEMAP_PRIORITY = -100_000;
/** What is new goes before retries and revisits. */
const SCHEDULED_PRIORITY = -200_000;
/** No spider has this version, so a request that is stored with it always counts as stale. */
const NO_VERSION = 0;

type FrontierRow = Tables["frontier"]["$inferSelect"];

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

function requestOf(row: FrontierRow, versionId: number): QueuedRequest {
  const { id, urlId, url, depth, attempts, via, rule, callback, follow, quiet } = row;
  const extra = row.extra ?? undefined;
  const isStale = row.versionId !== versionId;
  return { id, urlId, url, depth, attempts, via, rule, callback, follow, quiet, extra, isStale };
}

/** One run's rows in the `frontier` table, changed inside the caller's transaction. */
export function requestQueue(
  { db, dialect, insertAll, tables: { frontier } }: Connection,
  runId: number,
  versionId: number,
) {
  const ofRun = eq(frontier.runId, runId);
  const byId = eq(frontier.id, value("id"));
  const waitingAtHost = and(ofRun, eq(frontier.host, value("host")), eq(frontier.state, "waiting"));
  const due = db
    .select()
    .from(frontier)
    .where(and(waitingAtHost, lte(frontier.notBefore, value("now"))))
    .orderBy(desc(frontier.priority), asc(frontier.id))
    .limit(limitOf(value("count")));
  // Shards claim without the spider's lock, so a claim and a batch's writer each lock the requests that they read.
  const findDue = dialect.locking(due, "skip").prepare();
  const findSoonest = db
    .select({ at: min(frontier.notBefore) })
    .from(frontier)
    .where(waitingAtHost)
    .prepare();
  const ofUrl = db
    .select({ id: frontier.id, state: frontier.state, callback: frontier.callback, extra: frontier.extra })
    .from(frontier)
    .where(and(dialect.within(frontier.runId, runId), eq(frontier.urlId, value("urlId"))));
  const findByUrl = dialect.locking(ofUrl, "wait").prepare();
  const setClaimed = db
    .update(frontier)
    .set({ state: "claimed" })
    .where(dialect.numberIn(frontier.id, value("ids")))
    .prepare();
  const setDeferred = db.update(frontier).set({ state: "deferred" }).where(byId).prepare();
  const setRetry = db
    .update(frontier)
    .set({ state: "waiting", ...placeholders("attempts", "notBefore") })
    .where(byId)
    .prepare();
  const setExtra = db.update(frontier).set(placeholders("extra")).where(byId).prepare();
  const setRoute = db
    .update(frontier)
    .set(placeholders("rule", "callback", "follow", "extra"))
    .where(byId)
    .prepare();
  const { rule, callback, follow, extra } = frontier;
  const remove = db.delete(frontier).where(byId).returning({ rule, callback, follow, extra }).prepare();
  const findUnfinished = db
    .select({ id: frontier.id })
    .from(frontier)
    .where(and(ofRun, sql`${frontier.state} != 'deferred'`))
    .limit(limitOf(1))
    .prepare();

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
    requestFor: async (urlId: number) => (await findByUrl.execute({ urlId }))[0],
    /** Gives the route that the request had last. */
    async remove(id: number): Promise<Route | undefined> {
      const [removed] = await remove.execute({ id });
      return removed && { ...removed, extra: removed.extra ?? undefined };
    },
    setRoute: (id: number, route: Route) =>
      setRoute.execute({ ...route, id, follow: Number(route.follow), extra: JSON.stringify(route.extra) }),
    /** Whether no request waits or is under way. */
    isDrained: async () => (await findUnfinished.execute()).length === 0,
    setExtra: (id: number, extra: RouteExtra) => setExtra.execute({ id, extra: JSON.stringify(extra) }),
    /** Leaves a request for the next run. */
    defer: (id: number) => setDeferred.execute({ id }),
    retry: ({ id, attempts }: QueuedRequest, { notBefore, isExcused }: Step & { next: "retry" }) =>
      setRetry.execute({ id, attempts: isExcused ? attempts : attempts + 1, notBefore: Math.ceil(notBefore) }),

    /** Returns the hosts of the requests. */
    async add(requests: readonly NewRequest[]): Promise<string[]> {
      const rows = requests.map(rowOf);
      await insertAll(frontier, rows);
      return rows.map(({ host }) => host);
    },

    async claim(host: string, now: number, count: number): Promise<Claim> {
      const rows = upToSitemap(await findDue.execute({ host, now, count }));
      if (rows.length === 0) {
        const [soonest] = await findSoonest.execute({ host });
        return { requests: [], nextAt: soonest?.at ?? undefined };
      }
      await setClaimed.execute({ ids: dialect.list(rows.map(({ id }) => id)) });
      return { requests: rows.map((row) => requestOf(row, versionId)) };
    },

    async waitingByHost(): Promise<Map<string, number>> {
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
