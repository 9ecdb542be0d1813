import { gunzipSync, gzipSync } from "node:zlib";
import { and, eq, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import type { Route } from "../../spider/routing.ts";
import type { FoundLink, QueuedRequest, RequestResult, Target } from "../store.ts";
import type { Connection } from "./connection.ts";
import { placeholders, value } from "./placeholders.ts";
import { urls } from "./schema.ts";

export interface Sighting extends Target {
  foundOn: string | null;
  depth: number;
  rule: number | null;
  listedDate?: string | undefined;
  /** By a sitemap or a feed. */
  isListed?: boolean;
}

const STANDING = {
  id: urls.id,
  key: urls.key,
  url: urls.url,
  seenRunId: urls.seenRunId,
  takenRunId: urls.takenRunId,
  outcome: urls.outcome,
  reason: urls.reason,
  redirectTo: urls.redirectTo,
  itemId: urls.itemId,
  known: urls.known,
  foundOn: urls.foundOn,
  depth: urls.depth,
  listedDate: urls.listedDate,
  fetchedAt: urls.fetchedAt,
  inSitemap: urls.inSitemap,
  firstRunId: urls.firstRunId,
  fetchedUnder: urls.fetchedUnder,
  failures: urls.failures,
  dueAt: urls.dueAt,
};

export type UrlStanding = Pick<typeof urls.$inferSelect, keyof typeof STANDING>;

/** Writes what one run learns about URLs, inside the caller's transaction. */
export function urlHistory({ db }: Connection, spiderId: number, runId: number, fingerprint: string) {
  const byId = eq(urls.id, value("id"));
  const keepUnlessGiven = (name: "itemId" | "snapshotId") => sql`coalesce(${value(name)}, ${urls[name]})`;
  const sighting = {
    seenRunId: runId,
    ...placeholders("url", "foundOn", "depth", "rule", "takenRunId", "outcome", "reason", "message", "listedDate"),
  };
  const findByKey = db
    .select(STANDING)
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), eq(urls.key, value("key"))))
    .prepare();
  const findById = db.select(STANDING).from(urls).where(byId).prepare();
  const insert = db
    .insert(urls)
    .values({ spiderId, ...placeholders("key", "firstSeenAt", "inSitemap"), ...sighting })
    .prepare();
  const update = db.update(urls).set(sighting).where(byId).prepare();
  const pass = db.update(urls).set({ seenRunId: runId, takenRunId: runId }).where(byId).prepare();
  const setFetch = db
    .update(urls)
    .set({
      ...placeholders("fetchedAt", "status", "etag", "lastModified", "redirectTo", "attempts", "extraction", "links"),
      fetchedUnder: fingerprint,
      snapshotId: keepUnlessGiven("snapshotId"),
    })
    .where(byId)
    .prepare();
  const setOutcome = db
    .update(urls)
    .set({
      ...placeholders("outcome", "reason", "message"),
      seenRunId: runId,
      // A request left by an earlier run and refused by this one's rules may still be found and taken.
      takenRunId: sql`case when ${value("outcome")} = 'skipped' then ${urls.takenRunId} else ${runId} end`,
      itemId: keepUnlessGiven("itemId"),
      firstRunId: sql`coalesce(${urls.firstRunId}, ${runId})`,
      known: sql`${urls.known} or ${value("itemId")} is not null`,
    })
    .where(byId)
    .prepare();
  const setListed = db.update(urls).set({ inSitemap: true }).where(byId).prepare();
  const setSchedule = db
    .update(urls)
    .set({
      ...placeholders("failures", "dueAt"),
      route: sql`coalesce(${value("route")}, ${urls.route})`,
      notFound: sql`iif(${value("failures")} = 0, 0, ${urls.notFound})`,
    })
    .where(byId)
    .prepare();
  const setConfirmed = db
    .update(urls)
    .set({ status: 304, ...placeholders("fetchedAt") })
    .where(byId)
    .prepare();
  const findCached = db
    .select({ etag: urls.etag, lastModified: urls.lastModified, links: urls.links })
    .from(urls)
    .where(and(byId, eq(urls.fetchedUnder, fingerprint)))
    .prepare();

  return {
    /** The URLs that redirected here share the request's end. */
    settleChain(
      { via, urlId }: QueuedRequest,
      outcome: Outcome,
      reason: Reason | undefined,
      itemId: number | null,
    ): void {
      for (const id of new Set([...via, urlId])) this.settle(id, outcome, reason, itemId);
    },

    markListed: (id: number) => void setListed.run({ id }),

    /** `route` is kept for fetching it again without a link. */
    schedule(id: number, failures: number, dueAt: number | null, route?: Route): void {
      setSchedule.run({ id, failures, dueAt, route: route ? JSON.stringify(route) : null });
    },

    /** The headers that ask whether its last fetch still stands, if that answer would be enough. */
    conditionsFor(id: number, needsLinks: boolean): Record<string, string> | undefined {
      const { etag, lastModified, links } = findCached.get({ id }) ?? {};
      if (!links || (needsLinks && links.length === 0) || !(etag || lastModified)) return undefined;
      return { ...(etag && { "if-none-match": etag }), ...(lastModified && { "if-modified-since": lastModified }) };
    },

    /** Records a 304, and gives the links of the fetch that it stands for. */
    confirm(id: number, now: string): FoundLink[] {
      setConfirmed.run({ id, fetchedAt: now });
      const links = findCached.get({ id })?.links;
      return links?.length ? JSON.parse(gunzipSync(links).toString()) : [];
    },

    find: (key: string): UrlStanding | undefined => findByKey.get({ key }),
    get: (id: number) => findById.get({ id }) as UrlStanding,

    /** Records a URL as queued, or as refused, and returns its id. */
    meet(met: UrlStanding | undefined, seen: Sighting, refusal: Reason | undefined, now: string): number {
      const row = {
        ...seen,
        listedDate: seen.listedDate ?? null,
        takenRunId: refusal ? null : runId,
        outcome: refusal ? "skipped" : "queued",
        reason: refusal?.code ?? null,
        message: refusal?.message ?? null,
      };
      if (!met)
        return Number(
          insert.run({ ...row, firstSeenAt: now, inSitemap: Number(seen.isListed ?? false) }).lastInsertRowid,
        );
      update.run({ ...row, id: met.id });
      return met.id;
    },

    /** This run needs no fetch of it; what its last fetch gave still stands. */
    passOver: (id: number) => void pass.run({ id }),

    /** `links` is absent if no 304 may stand for this fetch, and null if one may but its links are not kept. */
    fetched(
      id: number,
      result: Pick<RequestResult, "reply" | "extraction">,
      more: {
        attempts: number;
        redirectTo?: string | undefined;
        snapshotId?: number | null;
        links?: readonly FoundLink[] | null | undefined;
      },
      now: string,
    ): void {
      setFetch.run({
        id,
        fetchedAt: now,
        status: result.reply?.status ?? null,
        etag: result.reply?.etag ?? null,
        lastModified: result.reply?.lastModified ?? null,
        extraction: result.extraction?.length ? JSON.stringify(result.extraction) : null,
        attempts: more.attempts,
        links:
          more.links === undefined
            ? null
            : more.links === null
              ? Buffer.alloc(0)
              : gzipSync(JSON.stringify(more.links)),
        redirectTo: more.redirectTo ?? null,
        snapshotId: more.snapshotId ?? null,
      });
    },

    settle(id: number, outcome: Outcome | "queued", reason: Reason | undefined, itemId: number | null): void {
      setOutcome.run({ id, outcome, reason: reason?.code ?? null, message: reason?.message ?? null, itemId });
    },
  };
}

export type UrlHistory = ReturnType<typeof urlHistory>;
