import { gunzipSync, gzipSync } from "node:zlib";
import { and, eq, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../../core/outcomes.ts";
import type { Route } from "../../../spider/routing.ts";
import type { FoundLink, QueuedRequest, RequestResult, Target } from "../../frontier.ts";
import type { RawRow } from "../connection.ts";
import { value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";
import type { BufferedConnection } from "../write-buffer.ts";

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

type UrlRow = Tables["urls"]["$inferSelect"];

/** What the store knew of a URL when it was asked, from this run and earlier ones. tables.ts describes each column. */
export type UrlStanding = Pick<UrlRow, (typeof STANDING_COLUMNS)[number]>;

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

/** The columns that a URL's row begins with if nobody sets them. */
const NEVER_FETCHED = {
  redirectTo: null,
  itemId: null,
  snapshotId: null,
  known: false,
  fetchedAt: null,
  status: null,
  firstRunId: null,
  fetchedUnder: null,
  failures: 0,
  dueAt: null,
  route: null,
} satisfies Partial<UrlStanding>;

function rawOf(changes: Partial<UrlRow>): RawRow {
  const raw: RawRow = { ...changes };
  if (changes.known !== undefined) raw.known = Number(changes.known);
  if (changes.inSitemap !== undefined) raw.inSitemap = Number(changes.inSitemap);
  if (changes.route) raw.route = JSON.stringify(changes.route);
  return raw;
}

/**
 * Writes what one run learns about URLs, inside the caller's transaction. A run that `readsArchive` has not asked the site,
 * so it must not change when a live crawl asks.
 */
export function urlHistory(
  { db, dialect, buffer, letOthersRun, tables: { urls } }: BufferedConnection,
  spiderId: number,
  runId: number,
  fingerprint: string,
  readsArchive: boolean,
) {
  const standingColumns = Object.fromEntries(STANDING_COLUMNS.map((name) => [name, urls[name]])) as Pick<
    typeof urls,
    keyof UrlStanding
  >;
  const byIds = dialect.numberIn(urls.id, value("ids"));
  const findByKeys = db
    .select(standingColumns)
    .from(urls)
    .where(dialect.keyInScope(urls, eq(urls.spiderId, spiderId), urls.key, value("keys")))
    .prepare();
  const findByIds = db.select(standingColumns).from(urls).where(byIds).prepare();
  const findLinks = db.select({ id: urls.id, links: urls.links }).from(urls).where(byIds).prepare();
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

  const standings = buffer.lookup([urls], async (ids: number[]) => {
    const found = await findByIds.execute({ ids: dialect.list(ids) });
    return found.map((standing): [number, UrlStanding] => [standing.id, standing]);
  });
  const idsByKey = buffer.lookup([urls], async (keys: string[]) => {
    const found = await findByKeys.execute({ keys: dialect.list(keys) });
    for (const standing of found) standings.set(standing.id, standing);
    return found.map(({ key, id }) => [key, id] as const);
  });
  const keptLinks = buffer.lookup([urls], async (ids: number[]) => {
    const found = await findLinks.execute({ ids: dialect.list(ids) });
    return found.map(({ id, links }) => [id, links] as const);
  });

  const get = (id: number) => standings.get(id) as Promise<UrlStanding>;

  /** `standing` must be the URL's latest. It stays as it is, since its reader may want to know how things were. */
  function change(standing: UrlStanding, changes: Partial<UrlRow>): void {
    standings.set(standing.id, { ...standing, ...changes });
    buffer.update(urls, standing.id, rawOf(changes));
  }

  async function changeAll(ids: number[], changes: Partial<UrlRow>): Promise<void> {
    if (ids.length === 0) return;
    for (const standing of (await standings.getAll(ids)).values()) change(standing, changes);
  }

  const rowOf = ({ url, foundOn, depth, rule, listedDate }: UrlSighting, refusal: Reason | undefined) => ({
    url,
    foundOn,
    depth,
    rule,
    listedDate: listedDate ?? null,
    seenRunId: runId,
    takenRunId: refusal ? null : runId,
    outcome: refusal ? ("skipped" as const) : ("queued" as const),
    reason: refusal?.code ?? null,
    message: refusal?.message ?? null,
  });

  return {
    async findAll(keys: readonly string[]): Promise<Map<string, UrlStanding>> {
      // Each batch of a long sitemap begins here.
      await letOthersRun();
      const found = await standings.getAll((await idsByKey.getAll(keys)).values());
      return new Map(Array.from(found.values(), (standing) => [standing.key, standing]));
    },
    async find(key: string): Promise<UrlStanding | undefined> {
      const id = await idsByKey.get(key);
      return id === undefined ? undefined : get(id);
    },
    get,
    getAll: (ids: readonly number[]) => standings.getAll(ids),
    /** For `recordNotModified`. */
    readAheadKeptLinks: (ids: readonly number[]) => keptLinks.getAll(ids),

    /** Records new URLs as queued or as refused, and returns their ids. */
    async add(sightings: readonly { sighting: UrlSighting; refusal?: Reason | undefined }[], now: string) {
      const rows = sightings.map(({ sighting, refusal }) => ({
        spiderId,
        key: sighting.key,
        firstSeenAt: now,
        inSitemap: Number(sighting.isListed ?? false),
        ...rowOf(sighting, refusal),
      }));
      const ids = await buffer.insertWithIds(urls, rows);
      for (const [index, row] of rows.entries()) {
        const id = ids[index] as number;
        idsByKey.set(row.key, id);
        standings.set(id, { id, ...NEVER_FETCHED, ...row, inSitemap: row.inSitemap === 1 });
      }
      return ids;
    },

    /** Records a URL as queued or as refused, whether it is new or not, and returns its id. */
    async meet(
      standing: UrlStanding | undefined,
      sighting: UrlSighting,
      refusal: Reason | undefined,
      now: string,
    ): Promise<number> {
      if (!standing) return (await this.add([{ sighting, refusal }], now))[0] as number;
      change(await get(standing.id), rowOf(sighting, refusal));
      return standing.id;
    },

    /** Marks URLs as dealt with by this run without a fetch, since what their last fetch gave still stands. */
    passOver: (ids: number[]) => changeAll(ids, { seenRunId: runId, takenRunId: runId }),
    /** The URL no longer gives an item of its own. */
    forgetItem: (id: number) => changeAll([id], { itemId: null }),
    markListed: (ids: number[]) => changeAll(ids, { inSitemap: true }),

    async recordFetch(
      id: number,
      { reply, extraction, archivedAt }: Pick<RequestResult, "reply" | "extraction" | "archivedAt">,
      details: FetchDetails,
      now: string,
    ): Promise<void> {
      const standing = await get(id);
      keptLinks.drop(id);
      // Revisits and a sitemap's dates go by this time, so an old copy must not pass for a fresh one.
      const pastTime = archivedAt === undefined ? standing.fetchedAt : new Date(archivedAt).toISOString();
      change(standing, {
        fetchedUnder: fingerprint,
        fetchedAt: readsArchive ? (pastTime ?? now) : now,
        status: reply?.status ?? null,
        etag: reply?.etag ?? null,
        lastModified: reply?.lastModified ?? null,
        extraction: extraction?.length ? JSON.stringify(extraction) : null,
        attempts: details.attempts,
        links: packedLinks(reply, details),
        redirectTo: details.redirectTo ?? null,
        snapshotId: details.snapshotId ?? standing.snapshotId,
      });
    },

    /** Records what came of a URL in this run. */
    async settle(id: number, outcome: Outcome | "queued", reason: Reason | undefined, itemId: number | null) {
      const standing = await get(id);
      // A page that an archive has not given must still be new to `STOP_AFTER_KNOWN_PAGES`.
      const staysNew = readsArchive && itemId === null;
      change(standing, {
        outcome,
        reason: reason?.code ?? null,
        message: reason?.message ?? null,
        seenRunId: runId,
        // A request left by an earlier run and refused by this one's rules may still be found and taken.
        takenRunId: outcome === "skipped" ? standing.takenRunId : runId,
        itemId: itemId ?? standing.itemId,
        firstRunId: standing.firstRunId ?? (staysNew ? null : runId),
        known: standing.known || itemId !== null,
      });
    },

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
    async schedule(id: number, failures: number, dueAt: number | null, route?: Route): Promise<void> {
      const standing = await get(id);
      if (!readsArchive)
        change(standing, { failures, dueAt, ...(route && { route }), ...(failures === 0 && { notFound: 0 }) });
      else if (route) change(standing, { route });
    },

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
      const links = await keptLinks.get(id);
      change(await get(id), { status: NOT_MODIFIED, fetchedAt: now });
      return links?.length ? JSON.parse(gunzipSync(links).toString()) : [];
    },
  };
}

export type UrlHistory = ReturnType<typeof urlHistory>;
