import { and, count, eq, min, sql } from "drizzle-orm";
import type { ReasonCode } from "../../core/outcomes.ts";
import { sessionIdsIn } from "../../core/session-ids.ts";
import type { UrlRecord } from "../store.ts";
import type { Connection } from "./connection.ts";
import { sessionNotes, sessionStripper } from "./traps/session-keeper.ts";
import { buffered } from "./write-buffer.ts";

/** A URL with a session id is known under its own key if a crawl fetched it before the id was recognised. */
export async function findUrl(connection: Connection, spiderId: number, key: string): Promise<UrlRecord | undefined> {
  const exact = await findByKey(connection, spiderId, key);
  if (exact || sessionIdsIn(key).length === 0) return exact;
  const [stable = key] = await sessionStripper(sessionNotes(buffered(connection), spiderId))([key]);
  return findByKey(connection, spiderId, stable);
}

async function findByKey(
  { db, dialect, tables: { runs, spiderVersions, urls } }: Connection,
  spiderId: number,
  key: string,
): Promise<UrlRecord | undefined> {
  const [row] = await db
    .select({ record: urls, version: spiderVersions.version })
    .from(urls)
    .leftJoin(runs, eq(runs.id, urls.seenRunId))
    .leftJoin(spiderVersions, eq(spiderVersions.id, runs.versionId))
    .where(and(eq(urls.spiderId, spiderId), dialect.keyIs(urls.key, key)));
  if (!row) return undefined;
  const { record, version } = row;
  return {
    ...record,
    version,
    reason: record.reason as ReasonCode | null,
    extraction: JSON.parse(record.extraction ?? "[]"),
  };
}

/** The URLs that sitemaps and feeds have listed, counted by what came of them, each count with one example. */
export function sitemapCounts({ db, tables: { urls } }: Connection, spiderId: number) {
  const hasItem = sql`${urls.itemId} is not null`.mapWith(Boolean);
  return db
    .select({ outcome: urls.outcome, reason: urls.reason, hasItem, count: count(), url: min(urls.url).mapWith(String) })
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), eq(urls.inSitemap, true)))
    .groupBy(urls.outcome, urls.reason, hasItem);
}
