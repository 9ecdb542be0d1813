// When a URL is fetched again without a link to it: retries at growing intervals, and items' revisits.
import { and, between, eq, isNotNull, isNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import type { JsonObject } from "../../../core/article.ts";
import { DAY_MS, HOUR_MS } from "../../../core/clock.ts";
import { ARTICLE_CALLBACK } from "../../../core/extractor-names.ts";
import type { Route } from "../../../spider/routing.ts";
import type { RunPlan } from "../../frontier.ts";
import type { Connection } from "../connection.ts";
import { inBatches } from "./batches.ts";

const GROWTH = 4;
const MAX_WAIT_MS = 30 * DAY_MS;
/** After this many failures, a URL is tried again only when a page links to it, or the spider changes. */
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
): AsyncGenerator<DueUrl[]> {
  const hasWaited = and(lte(urls.dueAt, now), lte(urls.failures, MAX_UNLINKED_TRIES));
  const spiderHasChanged = ne(urls.fetchedUnder, fingerprint);
  const rows = await db
    .select({ id: urls.id, key: urls.key, route: urls.route })
    .from(urls)
    .where(and(eq(urls.spiderId, spider.id), isNotNull(urls.dueAt), or(hasWaited, spiderHasChanged)));
  yield* inBatches(rows.flatMap(({ route, ...url }) => (route ? { ...url, route } : [])));
}

const iso = (time: number) => new Date(Math.max(0, time)).toISOString();

/** `REVISIT_AFTER`: the item has reached one of the ages, and has not been fetched since it did. */
function dueByAge({ dialect, tables: { items, urls } }: Connection, ages: readonly number[], now: number) {
  if (ages.length === 0) return undefined;
  const isDueAt = (age: number) =>
    and(
      lte(items.scrapedAt, iso(now - age)),
      sql`coalesce(${urls.fetchedAt}, '') < ${dialect.secondsAfter(items.scrapedAt, age / 1000)}`,
    );
  return and(
    between(items.scrapedAt, iso(now - Math.max(...ages) - MAX_OVERDUE_MS), iso(now - Math.min(...ages))),
    isNull(urls.dueAt),
    or(...ages.map(isDueAt)),
  );
}

function dueForRevisit(connection: Connection, { revisitAges, revisitEvery }: RunPlan, now: number): SQL | undefined {
  const { items, urls } = connection.tables;
  const lastFetch = sql`coalesce(${urls.fetchedAt}, ${items.scrapedAt})`;
  const dueAgain = revisitEvery === undefined ? undefined : lte(lastFetch, iso(now - revisitEvery));
  return and(isNull(items.removedAt), or(dueByAge(connection, revisitAges, now), dueAgain));
}

/**
 * How to fetch an item's page again. Nothing for a PDF's link, which is never fetched. An item that was imported has no
 * route, but its metadata names its callback.
 */
export function revisitRoute(route: Route | null, { _callback }: JsonObject): Route | undefined {
  if (route?.extra?.kind === "pdf_link") return undefined;
  const { rule, callback, extra } = route ?? { rule: null, callback: String(_callback ?? ARTICLE_CALLBACK) };
  return { rule, callback, follow: false, extra: { ...extra, revisit: true } };
}

async function* revisits(connection: Connection, plan: RunPlan, now: number): AsyncGenerator<DueUrl[]> {
  const { spider, revisitAges, revisitEvery, refresh } = plan;
  if (!refresh && revisitAges.length === 0 && revisitEvery === undefined) return;
  const { db, dialect, tables } = connection;
  const { items, urls } = tables;
  const isWanted = and(
    eq(items.spiderId, spider.id),
    eq(urls.spiderId, spider.id),
    dialect.keyIs(urls.key, items.key),
    refresh ? undefined : dueForRevisit(connection, plan, now),
  );
  // The metadata is long, and is needed only where there is no route.
  const metadata = sql<string | null>`case when ${urls.route} is null then ${items.metadata} end`;
  let last = { at: "", itemId: 0 };
  for (;;) {
    const batch = await db
      .select({ id: urls.id, key: urls.key, route: urls.route, itemId: items.id, at: items.scrapedAt, metadata })
      .from(items)
      .crossJoin(urls)
      .where(and(isWanted, sql`(${items.scrapedAt}, ${items.id}) > (${last.at}, ${last.itemId})`))
      .orderBy(items.scrapedAt, items.id)
      .limit(BATCH_URLS);
    yield batch.flatMap(({ id, key, route, metadata }) => {
      const again = revisitRoute(route, JSON.parse(metadata ?? "{}"));
      return again ? { id, key, route: again } : [];
    });
    const lastOfFullBatch = batch[BATCH_URLS - 1];
    if (!lastOfFullBatch) return;
    last = lastOfFullBatch;
  }
}

/** Gives them in batches. */
export async function* dueUrls(
  connection: Connection,
  plan: RunPlan,
  resumed: boolean,
  now: number,
): AsyncGenerator<DueUrl[]> {
  // A resumed refresh has its requests in the frontier already.
  yield* revisits(connection, { ...plan, refresh: plan.refresh && !resumed }, now);
  yield* retries(connection, plan, now);
}
