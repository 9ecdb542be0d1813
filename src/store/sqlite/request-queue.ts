import { and, asc, desc, eq, lte, min } from "drizzle-orm";
import type { Route } from "../../spider/routing.ts";
import type { Claim, QueuedRequest } from "../store.ts";
import type { Connection } from "./connection.ts";
import { placeholders, value } from "./placeholders.ts";
import { frontier } from "./schema.ts";

/** A redirect is finished before anything new is begun. */
const REDIRECT_PRIORITY = 10;
/** An index's next sitemap is read only when the pages of the last one are under way, which keeps the frontier small. */
const SITEMAP_PRIORITY = -100_000;
/** What is new goes before retries and revisits. */
const SCHEDULED_PRIORITY = -200_000;
const NO_VERSION = 0;

export interface NewRequest {
  urlId: number;
  url: string;
  depth: number;
  route: Route;
  via?: number[];
  quiet?: number;
  /** Its route comes from an earlier run, and must be put to today's rules. */
  isStale?: boolean;
}

/** Breadth first, and at each depth pages that give items before those that only lead on. */
function priorityOf({ depth, route, via, isStale }: NewRequest): number {
  if (via) return REDIRECT_PRIORITY;
  if (isStale) return SCHEDULED_PRIORITY;
  return route.extra?.kind === "sitemap" && depth > 0 ? SITEMAP_PRIORITY : -2 * depth + Number(route.callback !== null);
}

/** One run's rows in the `frontier` table, changed inside the caller's transaction. */
export function requestQueue({ db }: Connection, runId: number, versionId: number) {
  const byId = eq(frontier.id, value("id"));
  const waitingAtHost = and(eq(frontier.runId, runId), eq(frontier.host, value("host")), eq(frontier.state, "waiting"));
  const next = db
    .select()
    .from(frontier)
    .where(and(waitingAtHost, lte(frontier.notBefore, value("now"))))
    .orderBy(desc(frontier.priority), asc(frontier.id))
    .limit(1)
    .prepare();
  const soonest = db
    .select({ at: min(frontier.notBefore) })
    .from(frontier)
    .where(waitingAtHost)
    .prepare();
  const findByUrl = db
    .select({ id: frontier.id, state: frontier.state, extra: frontier.extra })
    .from(frontier)
    .where(and(eq(frontier.runId, runId), eq(frontier.urlId, value("urlId"))))
    .prepare();
  const insert = db
    .insert(frontier)
    .values({
      runId,
      state: "waiting",
      ...placeholders(
        "urlId",
        "url",
        "host",
        "priority",
        "depth",
        "rule",
        "callback",
        "follow",
        "via",
        "extra",
        "quiet",
        "versionId",
      ),
    })
    .prepare();
  const setState = db.update(frontier).set(placeholders("state")).where(byId).prepare();
  const setRetry = db
    .update(frontier)
    .set({ state: "waiting", ...placeholders("attempts", "notBefore") })
    .where(byId)
    .prepare();
  const remove = db.delete(frontier).where(byId).prepare();

  return {
    holderOf: (urlId: number) => findByUrl.get({ urlId }),
    remove: (id: number) => void remove.run({ id }),
    setState: (id: number, state: "waiting" | "deferred") => void setState.run({ id, state }),
    retry: ({ id, attempts }: QueuedRequest, notBefore: number) =>
      void setRetry.run({ id, attempts: attempts + 1, notBefore: Math.ceil(notBefore) }),

    /** Returns the request's host. */
    add(request: NewRequest): string {
      const { urlId, url, depth, route, via = [], quiet = 0, isStale } = request;
      const { host } = new URL(url);
      insert.run({
        urlId,
        url,
        depth,
        host,
        quiet,
        versionId: isStale ? NO_VERSION : versionId,
        ...route,
        follow: Number(route.follow),
        priority: priorityOf(request),
        via: JSON.stringify(via),
        extra: route.extra ? JSON.stringify(route.extra) : null,
      });
      return host;
    },

    claim(host: string, now: number): Claim {
      const row = next.get({ host, now });
      if (!row) return { nextAt: soonest.get({ host })?.at ?? undefined };
      const { id, urlId, url, depth, attempts, via, rule, callback, follow } = row;
      setState.run({ id, state: "claimed" });
      return {
        request: {
          id,
          urlId,
          url,
          depth,
          attempts,
          via,
          rule,
          callback,
          follow,
          extra: row.extra ?? undefined,
          quiet: row.quiet,
          isStale: row.versionId !== versionId,
        },
      };
    },
  };
}

export type RequestQueue = ReturnType<typeof requestQueue>;
