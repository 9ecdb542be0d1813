// A spider's URLs by what came of them. The index `urls_by_outcome` keeps the URLs of each end, which is an outcome with
// a reason, in the order of their ids. A spider has few ends, so every list and count is put together from theirs.
import { setImmediate as nextTurn } from "node:timers/promises";
import { and, asc, count, eq, gt, inArray, isNull, max, sql } from "drizzle-orm";
import type { ReasonCode } from "../../../core/outcomes.ts";
import { URL_STATES, type UrlEnd, type UrlQuery, type UrlSummary } from "../../overview.ts";
import type { Connection } from "../connection.ts";

/** Counting so many takes a few milliseconds. */
const SLICE_URLS = 20_000;

/** Jumps through the index from each reason to the next. */
async function reasonsOf(connection: Connection, spiderId: number, outcome: UrlEnd["outcome"]): Promise<ReasonCode[]> {
  const { db, read, tables } = connection;
  const { urls } = tables;
  const reasons: ReasonCode[] = [];
  for (;;) {
    const [next] = await read(() =>
      db
        .select({ reason: urls.reason })
        .from(urls)
        .where(and(eq(urls.outcome, outcome), eq(urls.spiderId, spiderId), gt(urls.reason, reasons.at(-1) ?? "")))
        .orderBy(asc(urls.reason))
        .limit(1),
    );
    if (!next) return reasons;
    reasons.push(next.reason as ReasonCode);
  }
}

/** Some of them may have no URL. */
async function endsOf(connection: Connection, spiderId: number, wanted: Omit<UrlQuery, "limit">): Promise<UrlEnd[]> {
  const ends: UrlEnd[] = [];
  for (const outcome of wanted.outcome ? [wanted.outcome] : URL_STATES) {
    const reasons = wanted.reason ? [wanted.reason] : [null, ...(await reasonsOf(connection, spiderId, outcome))];
    ends.push(...reasons.map((reason) => ({ outcome, reason })));
  }
  return ends;
}

function selectIds(
  { db, tables: { urls } }: Connection,
  spiderId: number,
  { outcome, reason }: UrlEnd,
  { afterId = 0, limit }: Pick<UrlQuery, "afterId" | "limit">,
) {
  const hasReason = reason === null ? isNull(urls.reason) : eq(urls.reason, reason);
  return (
    db
      .select({ id: urls.id })
      .from(urls)
      .where(and(eq(urls.outcome, outcome), eq(urls.spiderId, spiderId), hasReason, gt(urls.id, afterId)))
      // PostgreSQL does not see that `is null` leaves one value, and would sort all the rows.
      .orderBy(asc(urls.reason), asc(urls.id))
      .limit(limit)
  );
}

function selectUrls({ db, tables: { urls } }: Connection, ids: number[]) {
  const { id, url, outcome, message, status, foundOn, redirectTo, depth, firstSeenAt, fetchedAt, itemId } = urls;
  const reason = sql<ReasonCode | null>`${urls.reason}`;
  const place = { foundOn, depth, firstSeenAt };
  const fetch = { fetchedAt, status, redirectTo };
  return db
    .select({ id, url, outcome, reason, message, itemId, ...place, ...fetch })
    .from(urls)
    .where(inArray(id, ids))
    .orderBy(asc(id));
}

/** A URL that a crawl gives another end meanwhile has that end in the result. */
export async function urlSummaries(connection: Connection, spiderId: number, query: UrlQuery): Promise<UrlSummary[]> {
  const { read } = connection;
  // Such a URL may also be found under both ends.
  const ids = new Set<number>();
  for (const end of await endsOf(connection, spiderId, query))
    for (const { id } of await read(() => selectIds(connection, spiderId, end, query))) ids.add(id);
  const firstIds = [...ids].sort((a, b) => a - b).slice(0, query.limit);
  return read(() => selectUrls(connection, firstIds));
}

async function countUrls(connection: Connection, spiderId: number, end: UrlEnd): Promise<number> {
  let total = 0;
  let afterId = 0;
  for (;;) {
    const slice = selectIds(connection, spiderId, end, { afterId, limit: SLICE_URLS }).as("slice");
    const [found] = await connection.read(() =>
      connection.db.select({ urls: count(), lastId: max(slice.id) }).from(slice),
    );
    total += found?.urls ?? 0;
    await nextTurn();
    if (found?.urls !== SLICE_URLS) return total;
    afterId = Number(found.lastId);
  }
}

export async function urlCounts(connection: Connection, spiderId: number): Promise<(UrlEnd & { count: number })[]> {
  const counts = [];
  for (const end of await endsOf(connection, spiderId, {}))
    counts.push({ ...end, count: await countUrls(connection, spiderId, end) });
  return counts.filter(({ count }) => count > 0);
}
