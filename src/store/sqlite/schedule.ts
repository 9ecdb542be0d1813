// When a URL is fetched again without a link to it: retries at growing intervals, and items' revisits.
import { and, between, eq, gt, isNotNull, isNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { DAY_MS, HOUR_MS } from "../../core/clock.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { Route } from "../../spider/routing.ts";
import type { RunPlan } from "../store.ts";
import type { Connection } from "./connection.ts";
import { items, urls } from "./schema.ts";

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

const COLUMNS = { id: urls.id, key: urls.key, route: urls.route };

function* retries({ db }: Connection, { spider, fingerprint }: RunPlan, now: number): Generator<DueUrl> {
  const isDue = or(
    and(lte(urls.dueAt, now), lte(urls.failures, MAX_UNLINKED_TRIES)),
    ne(urls.fetchedUnder, fingerprint),
  );
  for (const { route, ...url } of db
    .select(COLUMNS)
    .from(urls)
    .where(and(eq(urls.spiderId, spider.id), isNotNull(urls.dueAt), isDue))
    .all())
    if (route) yield { ...url, route };
}

function dueForRevisit(ages: readonly number[], now: number): SQL | undefined {
  const iso = (time: number) => new Date(Math.max(0, time)).toISOString();
  const dueAt = (age: number) => sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${items.scrapedAt}, ${`+${age / 1000} seconds`})`;
  return and(
    between(items.scrapedAt, iso(now - Math.max(...ages) - MAX_OVERDUE_MS), iso(now - Math.min(...ages))),
    isNull(items.removedAt),
    isNull(urls.dueAt),
    or(...ages.map((age) => sql`${dueAt(age)} <= ${iso(now)} and coalesce(${urls.fetchedAt}, '') < ${dueAt(age)}`)),
  );
}

function* revisits({ db }: Connection, { spider, revisitAges, refresh }: RunPlan, now: number): Generator<DueUrl> {
  const select = (where: SQL | undefined) =>
    db
      // An item that was copied from elsewhere has no route, but names its callback.
      .select({
        ...COLUMNS,
        itemKey: items.key,
        callback: sql<
          string | null
        >`case when ${urls.route} is null then json_extract(${items.metadata}, '$._callback') end`,
      })
      .from(items)
      .crossJoin(urls)
      .where(and(eq(items.spiderId, spider.id), eq(urls.spiderId, spider.id), eq(urls.key, items.key), where));
  const routed = (rows: ReturnType<ReturnType<typeof select>["all"]>) =>
    rows.map(({ id, key, route, callback }) => ({
      id,
      key,
      route: route ?? { rule: null, callback: callback ?? ARTICLE_CALLBACK, follow: false },
    }));
  if (!refresh) return yield* revisitAges.length === 0 ? [] : routed(select(dueForRevisit(revisitAges, now)).all());
  for (let after = ""; ; ) {
    const batch = select(gt(items.key, after)).orderBy(items.key).limit(BATCH_URLS).all();
    yield* routed(batch);
    if (batch.length < BATCH_URLS) return;
    after = batch.at(-1)?.itemKey as string;
  }
}

export function* dueUrls(connection: Connection, plan: RunPlan, resumed: boolean, now: number): Generator<DueUrl> {
  // A resumed refresh has its requests in the frontier already.
  for (const { route, ...url } of revisits(connection, { ...plan, refresh: plan.refresh && !resumed }, now)) {
    if (route.extra?.kind !== "pdf_link")
      yield { ...url, route: { ...route, follow: false, extra: { ...route.extra, revisit: true } } };
  }
  yield* retries(connection, plan, now);
}
