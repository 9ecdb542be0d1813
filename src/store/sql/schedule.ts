// When a URL is fetched again without a link to it: retries at growing intervals, and items' revisits.
import { and, between, eq, isNotNull, isNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { DAY_MS, HOUR_MS } from "../../core/clock.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { Route } from "../../spider/routing.ts";
import type { RunPlan } from "../frontier.ts";
import type { Connection } from "./connection.ts";

const GROWTH = 4;
const MAX_WAIT_MS = 30 * DAY_MS;
/** After this many, a URL is tried again only when a page links to it, or the spider changes. */
const MAX_UNLINKED_TRIES = 6;
/** Switching `REVISIT_AFTER` on must not refetch years of items. */
const MAX_OVERDUE_MS = 30 * DAY_MS;
const BATCH_URLS = 1000;

/** An hour after the first failure, then four times as long each time. */
export const retryWaitMs = (failures: number) => Math.min(HOUR_MS * GROWTH ** (failures - 1), MAX_WAIT_MS);

export interface DueUrl {
  id: number;
  key: string;
  route: Route;
}

async function* retries(
  { db, tables: { urls } }: Connection,
  { spider, fingerprint }: RunPlan,
  now: number,
): AsyncGenerator<DueUrl> {
  const isDue = or(
    and(lte(urls.dueAt, now), lte(urls.failures, MAX_UNLINKED_TRIES)),
    ne(urls.fetchedUnder, fingerprint),
  );
  const rows = await db
    .select({ id: urls.id, key: urls.key, route: urls.route })
    .from(urls)
    .where(and(eq(urls.spiderId, spider.id), isNotNull(urls.dueAt), isDue));
  for (const { route, ...url } of rows) if (route) yield { ...url, route };
}

function dueForRevisit(
  { dialect, tables: { items, urls } }: Connection,
  ages: readonly number[],
  now: number,
): SQL | undefined {
  const iso = (time: number) => new Date(Math.max(0, time)).toISOString();
  const isDueAt = (age: number) =>
    and(
      lte(items.scrapedAt, iso(now - age)),
      sql`coalesce(${urls.fetchedAt}, '') < ${dialect.secondsAfter(items.scrapedAt, age / 1000)}`,
    );
  return and(
    between(items.scrapedAt, iso(now - Math.max(...ages) - MAX_OVERDUE_MS), iso(now - Math.min(...ages))),
    isNull(items.removedAt),
    isNull(urls.dueAt),
    or(...ages.map(isDueAt)),
  );
}

async function* revisits(
  connection: Connection,
  { spider, revisitAges, refresh }: RunPlan,
  now: number,
): AsyncGenerator<DueUrl> {
  if (!refresh && revisitAges.length === 0) return;
  const {
    db,
    dialect,
    tables: { items, urls },
  } = connection;
  const isWanted = and(
    eq(items.spiderId, spider.id),
    eq(urls.spiderId, spider.id),
    dialect.keyIs(urls.key, items.key),
    refresh ? undefined : dueForRevisit(connection, revisitAges, now),
  );
  // An item that was copied from elsewhere has no route, but names its callback.
  const metadata = sql<string | null>`case when ${urls.route} is null then ${items.metadata} end`;
  for (let [afterTime, afterId] = ["", 0]; ; ) {
    const batch = await db
      .select({ id: urls.id, key: urls.key, route: urls.route, itemId: items.id, at: items.scrapedAt, metadata })
      .from(items)
      .crossJoin(urls)
      .where(and(isWanted, sql`(${items.scrapedAt}, ${items.id}) > (${afterTime}, ${afterId})`))
      .orderBy(items.scrapedAt, items.id)
      .limit(BATCH_URLS);
    for (const { id, key, route, metadata, itemId, at } of batch) {
      yield {
        id,
        key,
        route: route ?? {
          rule: null,
          callback: JSON.parse(metadata ?? "{}")._callback ?? ARTICLE_CALLBACK,
          follow: false,
        },
      };
      [afterTime, afterId] = [at, itemId];
    }
    if (batch.length < BATCH_URLS) return;
  }
}

export async function* dueUrls(
  connection: Connection,
  plan: RunPlan,
  resumed: boolean,
  now: number,
): AsyncGenerator<DueUrl> {
  // A resumed refresh has its requests in the frontier already.
  for await (const { route, ...url } of revisits(connection, { ...plan, refresh: plan.refresh && !resumed }, now)) {
    if (route.extra?.kind !== "pdf_link")
      yield { ...url, route: { ...route, follow: false, extra: { ...route.extra, revisit: true } } };
  }
  yield* retries(connection, plan, now);
}
