import { gunzipSync, gzipSync } from "node:zlib";
import { and, eq, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../../core/outcomes.ts";
import type { Route } from "../../../spider/routing.ts";
import type { FoundLink, QueuedRequest, RequestResult, Target } from "../../frontier.ts";
import type { Connection } from "../connection.ts";
import { placeholders, value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";

export const NOT_MODIFIED = 304;

/** Where and how a run came upon a URL. */
export interface UrlSighting extends Target {
  foundOn: string | null;
  depth: number;
  rule: number | null;
  listedDate?: string | undefined;
  /** Whether a sitemap or a feed lists it. */
  isListed?: boolean;
}

const STANDING_COLUMNS = [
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

/** What the store knows of a URL from this run and earlier ones. tables.ts describes each column. */
export type UrlStanding = Pick<Tables["urls"]["$inferSelect"], (typeof STANDING_COLUMNS)[number]>;

interface FetchDetails {
  attempts: number;
  redirectTo?: string | undefined;
  snapshotId?: number | null;
  /** Whether a later 304 may stand for this fetch. */
  isReusable?: boolean;
  /** The links that such a 304 would stand for, if they are to be kept. */
  links?: readonly FoundLink[] | null;
}

interface Validators {
  etag: string | null;
  lastModified: string | null;
  /** The size of the `links` column. */
  linkBytes: number | null;
}

/** The `links` column: null if no 304 may stand for the fetch, and empty if one may but the links are not kept. */
function packedLinks(reply: RequestResult["reply"], { isReusable, links }: FetchDetails): Buffer | null {
  const hasValidator = (reply?.etag ?? reply?.lastModified) !== undefined;
  if (!isReusable || !hasValidator) return null;
  return links ? gzipSync(JSON.stringify(links)) : Buffer.alloc(0);
}

/** A 304 is enough of an answer if the page's links were kept, or if they are not needed, as on a revisit. */
function withValidators(request: QueuedRequest, { etag, lastModified, linkBytes }: Validators): QueuedRequest {
  const wouldBeEnough = linkBytes !== null && (linkBytes > 0 || request.extra?.revisit);
  if (!wouldBeEnough || !(etag || lastModified)) return request;
  const conditions = {
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  return { ...request, conditions };
}

/** Writes what one run learns about URLs, inside the caller's transaction. */
export function urlHistory(
  { db, dialect, insertAll, letOthersRun, tables: { urls } }: Connection,
  spiderId: number,
  runId: number,
  fingerprint: string,
) {
  const standingColumns = Object.fromEntries(STANDING_COLUMNS.map((name) => [name, urls[name]])) as Pick<
    typeof urls,
    keyof UrlStanding
  >;
  const byId = eq(urls.id, value("id"));
  const byIds = dialect.numberIn(urls.id, value("ids"));
  const keepUnlessGiven = (name: "itemId" | "snapshotId" | "route") => sql`coalesce(${value(name)}, ${urls[name]})`;
  const findByKeys = db
    .select(standingColumns)
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), dialect.keyIn(urls.key, value("keys"))))
    .prepare();
  const findById = db.select(standingColumns).from(urls).where(byId).prepare();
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
  const setPassed = db.update(urls).set({ seenRunId: runId, takenRunId: runId }).where(byIds).prepare();
  const setItemless = db.update(urls).set({ itemId: null }).where(byId).prepare();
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
    .set({ status: NOT_MODIFIED, ...placeholders("fetchedAt") })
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

  const rowOf = ({ url, foundOn, depth, rule, listedDate }: UrlSighting, refusal: Reason | undefined) => ({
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
      // Each batch of a long sitemap begins here.
      await letOthersRun();
      const found = keys.length === 0 ? [] : await findByKeys.execute({ keys: dialect.list(keys) });
      return new Map(found.map((standing) => [standing.key, standing]));
    },
    find: async (key: string): Promise<UrlStanding | undefined> =>
      (await findByKeys.execute({ keys: dialect.list([key]) }))[0],
    get: async (id: number) => (await findById.execute({ id }))[0] as UrlStanding,

    /** Records new URLs as queued or as refused, and returns their ids. */
    add: (sightings: readonly { sighting: UrlSighting; refusal?: Reason | undefined }[], now: string) =>
      insertAll(
        urls,
        sightings.map(({ sighting, refusal }) => ({
          ...rowOf(sighting, refusal),
          spiderId,
          key: sighting.key,
          firstSeenAt: now,
          inSitemap: Number(sighting.isListed ?? false),
        })),
      ),

    /** Records a URL as queued or as refused, whether it is new or not, and returns its id. */
    async meet(
      standing: UrlStanding | undefined,
      sighting: UrlSighting,
      refusal: Reason | undefined,
      now: string,
    ): Promise<number> {
      if (!standing) return (await this.add([{ sighting, refusal }], now))[0] as number;
      await setSighting.execute({ ...rowOf(sighting, refusal), id: standing.id });
      return standing.id;
    },

    /** Marks URLs as dealt with by this run without a fetch, since what their last fetch gave still stands. */
    passOver: async (ids: number[]) => ids.length > 0 && setPassed.execute({ ids: dialect.list(ids) }),
    /** The URL no longer gives an item of its own. */
    forgetItem: (id: number) => setItemless.execute({ id }),
    markListed: async (ids: number[]) => ids.length > 0 && setListed.execute({ ids: dialect.list(ids) }),

    recordFetch(
      id: number,
      { reply, extraction }: Pick<RequestResult, "reply" | "extraction">,
      details: FetchDetails,
      now: string,
    ) {
      return setFetch.execute({
        id,
        fetchedAt: now,
        status: reply?.status ?? null,
        etag: reply?.etag ?? null,
        lastModified: reply?.lastModified ?? null,
        extraction: extraction?.length ? JSON.stringify(extraction) : null,
        attempts: details.attempts,
        links: packedLinks(reply, details),
        redirectTo: details.redirectTo ?? null,
        snapshotId: details.snapshotId ?? null,
      });
    },

    /** Records what came of a URL in this run. */
    settle: (id: number, outcome: Outcome | "queued", reason: Reason | undefined, itemId: number | null) =>
      setOutcome.execute({
        id,
        outcome,
        reason: reason?.code ?? null,
        message: reason?.message ?? null,
        itemId,
        hasItem: Number(itemId !== null),
      }),

    /** Settles a request's URL, and likewise the URLs that redirected to it. */
    async settleWithRedirects(
      { via, urlId }: QueuedRequest,
      outcome: Outcome,
      reason: Reason | undefined,
      itemId: number | null,
    ): Promise<void> {
      for (const id of new Set([...via, urlId])) await this.settle(id, outcome, reason, itemId);
    },

    /** Sets when a URL is next tried. `route` is kept so that it can be fetched again without a link. */
    schedule: (id: number, failures: number, dueAt: number | null, route?: Route) =>
      setSchedule.execute({ id, failures, dueAt, route: route ? JSON.stringify(route) : null }),

    /** Adds the headers that ask whether a URL's last fetch still stands, where that answer would be enough. */
    async withConditions(requests: QueuedRequest[]): Promise<QueuedRequest[]> {
      const rows = await findValidators.execute({ ids: dialect.list(requests.map(({ urlId }) => urlId)) });
      return requests.map((request) => {
        const validators = rows.find(({ id }) => id === request.urlId);
        return validators ? withValidators(request, validators) : request;
      });
    },

    /** Records a 304, and gives the links of the fetch that it stands for. */
    async recordNotModified(id: number, now: string): Promise<FoundLink[]> {
      await setConfirmed.execute({ id, fetchedAt: now });
      const links = (await findLinks.execute({ id }))[0]?.links;
      return links?.length ? JSON.parse(gunzipSync(links).toString()) : [];
    },
  };
}

export type UrlHistory = ReturnType<typeof urlHistory>;
