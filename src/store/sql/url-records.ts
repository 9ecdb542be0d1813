import { and, count, eq, min, sql } from "drizzle-orm";
import type { ReasonCode } from "../../core/outcomes.ts";
import type { UrlRecord } from "../store.ts";
import type { Connection } from "./connection.ts";

export async function findUrl(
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

export function sitemapCounts({ db, tables: { urls } }: Connection, spiderId: number) {
  const hasItem = sql`${urls.itemId} is not null`.mapWith(Boolean);
  return db
    .select({ outcome: urls.outcome, reason: urls.reason, hasItem, count: count(), url: min(urls.url).mapWith(String) })
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), eq(urls.inSitemap, true)))
    .groupBy(urls.outcome, urls.reason, hasItem);
}
