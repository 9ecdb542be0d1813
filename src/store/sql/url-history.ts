import { gunzipSync, gzipSync } from "node:zlib";
import { and, eq, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import type { Route } from "../../spider/routing.ts";
import type { FoundLink, QueuedRequest, RequestResult, Target } from "../frontier.ts";
import type { Connection } from "./connection.ts";
import { placeholders, value } from "./placeholders.ts";
import type { Tables } from "./tables.ts";

export interface Sighting extends Target {
  foundOn: string | null;
  depth: number;
  rule: number | null;
  listedDate?: string | undefined;
  /** By a sitemap or a feed. */
  isListed?: boolean;
}

const STANDING = [
  "id",
  "key",
  "url",
  "seenRunId",
  "takenRunId",
  "outcome",
  "reason",
  "redirectTo",
  "itemId",
  "snapshotId",
  "known",
  "foundOn",
  "depth",
  "listedDate",
  "fetchedAt",
  "status",
  "inSitemap",
  "firstRunId",
  "fetchedUnder",
  "failures",
  "dueAt",
  "route",
] as const;

export type UrlStanding = Pick<Tables["urls"]["$inferSelect"], (typeof STANDING)[number]>;

/** Writes what one run learns about URLs, inside the caller's transaction. */
export function urlHistory(
  { db, dialect, insertAll, tables: { urls } }: Connection,
  spiderId: number,
  runId: number,
  fingerprint: string,
) {
  const standing = Object.fromEntries(STANDING.map((name) => [name, urls[name]])) as Pick<
    typeof urls,
    keyof UrlStanding
  >;
  const byId = eq(urls.id, value("id"));
  const byIds = dialect.numberIn(urls.id, value("ids"));
  const keepUnlessGiven = (name: "itemId" | "snapshotId" | "route") => sql`coalesce(${value(name)}, ${urls[name]})`;
  const findByKeys = db
    .select(standing)
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), dialect.keyIn(urls.key, value("keys"))))
    .prepare();
  const findById = db.select(standing).from(urls).where(byId).prepare();
  const setSighting = db
    .update(urls)
    .set(
      placeholders(
        "url",
        "foundOn",
        "depth",
        "rule",
        "seenRunId",
        "takenRunId",
        "outcome",
        "reason",
        "message",
        "listedDate",
      ),
    )
    .where(byId)
    .prepare();
  const pass = db.update(urls).set({ seenRunId: runId, takenRunId: runId }).where(byIds).prepare();
  const setListed = db.update(urls).set({ inSitemap: true }).where(byIds).prepare();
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
      known: sql`${urls.known} or ${value("hasItem")}`,
    })
    .where(byId)
    .prepare();
  const setSchedule = db
    .update(urls)
    .set({
      ...placeholders("failures", "dueAt"),
      route: keepUnlessGiven("route"),
      notFound: sql`case when ${value("failures")} = 0 then 0 else ${urls.notFound} end`,
    })
    .where(byId)
    .prepare();
  const setConfirmed = db
    .update(urls)
    .set({ status: 304, ...placeholders("fetchedAt") })
    .where(byId)
    .prepare();
  const findLinks = db.select({ links: urls.links }).from(urls).where(byId).prepare();
  const findValidators = db
    .select({
      id: urls.id,
      etag: urls.etag,
      lastModified: urls.lastModified,
      linkBytes: sql<number | null>`length(${urls.links})`,
    })
    .from(urls)
    .where(and(byIds, eq(urls.fetchedUnder, fingerprint)))
    .prepare();

  const rowOf = ({ url, foundOn, depth, rule, listedDate }: Sighting, refusal: Reason | undefined) => ({
    url,
    foundOn,
    depth,
    rule,
    listedDate: listedDate ?? null,
    seenRunId: runId,
    takenRunId: refusal ? null : runId,
    outcome: refusal ? "skipped" : "queued",
    reason: refusal?.code ?? null,
    message: refusal?.message ?? null,
  });

  return {
    async findAll(keys: readonly string[]): Promise<Map<string, UrlStanding>> {
      const found = keys.length === 0 ? [] : await findByKeys.execute({ keys: dialect.list(keys) });
      return new Map(found.map((met) => [met.key, met]));
    },
    find: async (key: string): Promise<UrlStanding | undefined> =>
      (await findByKeys.execute({ keys: dialect.list([key]) }))[0],
    get: async (id: number) => (await findById.execute({ id }))[0] as UrlStanding,

    /** Records URLs that were never met as queued, or as refused, and returns their ids. */
    add: (sightings: readonly { seen: Sighting; refusal?: Reason | undefined }[], now: string) =>
      insertAll(
        urls,
        sightings.map(({ seen, refusal }) => ({
          ...rowOf(seen, refusal),
          spiderId,
          key: seen.key,
          firstSeenAt: now,
          inSitemap: Number(seen.isListed ?? false),
        })),
      ),

    /** The same for one that may have been. */
    async meet(
      met: UrlStanding | undefined,
      seen: Sighting,
      refusal: Reason | undefined,
      now: string,
    ): Promise<number> {
      if (!met) return (await this.add([{ seen, refusal }], now))[0] as number;
      await setSighting.execute({ ...rowOf(seen, refusal), id: met.id });
      return met.id;
    },

    /** This run needs no fetch of them; what their last fetch gave still stands. */
    passOver: async (ids: number[]) => ids.length > 0 && pass.execute({ ids: dialect.list(ids) }),
    markListed: async (ids: number[]) => ids.length > 0 && setListed.execute({ ids: dialect.list(ids) }),

    /** `links` is absent if no 304 may stand for this fetch, and null if one may but its links are not kept. */
    fetched(
      id: number,
      { reply, extraction }: Pick<RequestResult, "reply" | "extraction">,
      more: {
        attempts: number;
        redirectTo?: string | undefined;
        snapshotId?: number | null;
        links?: readonly FoundLink[] | null | undefined;
      },
      now: string,
    ) {
      const mayBeAsked = more.links !== undefined && (reply?.etag ?? reply?.lastModified) !== undefined;
      return setFetch.execute({
        id,
        fetchedAt: now,
        status: reply?.status ?? null,
        etag: reply?.etag ?? null,
        lastModified: reply?.lastModified ?? null,
        extraction: extraction?.length ? JSON.stringify(extraction) : null,
        attempts: more.attempts,
        links: mayBeAsked ? (more.links ? gzipSync(JSON.stringify(more.links)) : Buffer.alloc(0)) : null,
        redirectTo: more.redirectTo ?? null,
        snapshotId: more.snapshotId ?? null,
      });
    },

    settle: (id: number, outcome: Outcome | "queued", reason: Reason | undefined, itemId: number | null) =>
      setOutcome.execute({
        id,
        outcome,
        reason: reason?.code ?? null,
        message: reason?.message ?? null,
        itemId,
        hasItem: Number(itemId !== null),
      }),

    /** The URLs that redirected here share the request's end. */
    async settleChain(
      { via, urlId }: QueuedRequest,
      outcome: Outcome,
      reason: Reason | undefined,
      itemId: number | null,
    ): Promise<void> {
      for (const id of new Set([...via, urlId])) await this.settle(id, outcome, reason, itemId);
    },

    /** `route` is kept for fetching it again without a link. */
    schedule: (id: number, failures: number, dueAt: number | null, route?: Route) =>
      setSchedule.execute({ id, failures, dueAt, route: route ? JSON.stringify(route) : null }),

    /** Adds the headers that ask whether a URL's last fetch still stands, where that answer would be enough. */
    async withConditions(requests: QueuedRequest[]): Promise<QueuedRequest[]> {
      const rows = await findValidators.execute({ ids: dialect.list(requests.map(({ urlId }) => urlId)) });
      return requests.map((request) => {
        const { etag, lastModified, linkBytes = null } = rows.find(({ id }) => id === request.urlId) ?? {};
        if (linkBytes === null || (linkBytes === 0 && !request.extra?.revisit) || !(etag || lastModified))
          return request;
        const conditions = {
          ...(etag && { "if-none-match": etag }),
          ...(lastModified && { "if-modified-since": lastModified }),
        };
        return { ...request, conditions };
      });
    },

    /** Records a 304, and gives the links of the fetch that it stands for. */
    async confirm(id: number, now: string): Promise<FoundLink[]> {
      await setConfirmed.execute({ id, fetchedAt: now });
      const links = (await findLinks.execute({ id }))[0]?.links;
      return links?.length ? JSON.parse(gunzipSync(links).toString()) : [];
    },
  };
}

export type UrlHistory = ReturnType<typeof urlHistory>;
