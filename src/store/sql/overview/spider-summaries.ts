// Spiders with their item counts and last runs. The number of queries does not grow with the number of small spiders.
import { setImmediate as nextTurn } from "node:timers/promises";
import { and, asc, eq, gt, inArray, sql } from "drizzle-orm";
import type { SpiderQuery, SpiderSummary } from "../../overview.ts";
import type { Connection } from "../connection.ts";
import { runSummaries } from "../run-reports.ts";

/** One query reads at most the product of these in an index, which takes a few milliseconds. */
const BATCH_SPIDERS = 50;
const MAX_COUNTED_AT_ONCE = 2000;

function selectSpiders({ db, dialect, tables }: Connection, query: SpiderQuery) {
  const { items, runs, spiders, spiderVersions } = tables;
  const { project, id, nameHas, active, afterName, limit } = query;
  const firstItems = sql`select 1 from ${items} where ${items.spiderId} = ${spiders.id} limit ${MAX_COUNTED_AT_ONCE}`;
  const lastRunId = sql`(select coalesce(max(${runs.id}), 0) from ${runs} where ${runs.spiderId} = ${spiders.id})`;
  return db
    .select({
      spider: spiders,
      definition: spiderVersions.definition,
      countedItems: sql`(select count(*) from (${firstItems}) as first_items)`.mapWith(Number),
      lastRunId: lastRunId.mapWith(Number),
    })
    .from(spiders)
    .innerJoin(
      spiderVersions,
      and(eq(spiderVersions.spiderId, spiders.id), eq(spiderVersions.version, spiders.version)),
    )
    .where(
      and(
        eq(spiders.project, project),
        id === undefined ? undefined : eq(spiders.id, id),
        nameHas ? dialect.contains(spiders.name, nameHas) : undefined,
        active === undefined ? undefined : eq(spiders.active, active),
        afterName === undefined ? undefined : gt(spiders.name, afterName),
      ),
    )
    .orderBy(asc(spiders.name))
    .limit(limit);
}

async function batchOfSummaries(connection: Connection, query: SpiderQuery): Promise<SpiderSummary[]> {
  const rows = await connection.read(() => selectSpiders(connection, query));
  const runIds = rows.map(({ lastRunId }) => lastRunId);
  const lastRuns = await runSummaries(connection, {
    where: inArray(connection.tables.runs.id, runIds),
    limit: query.limit,
  });
  const summaries: SpiderSummary[] = [];
  for (const { spider, definition, countedItems } of rows) {
    const { id, file, ...facts } = spider;
    const hasMoreItems = countedItems === MAX_COUNTED_AT_ONCE;
    if (hasMoreItems) await nextTurn();
    summaries.push({
      ...facts,
      sourceUrl: typeof definition.source_url === "string" ? definition.source_url : null,
      items: hasMoreItems ? await connection.countItems(id) : countedItems,
      lastRun: lastRuns.find(({ spiderId }) => spiderId === id),
    });
  }
  return summaries;
}

export async function spiderSummaries(connection: Connection, query: SpiderQuery): Promise<SpiderSummary[]> {
  const summaries: SpiderSummary[] = [];
  for (;;) {
    const limit = Math.min(query.limit - summaries.length, BATCH_SPIDERS);
    const afterName = summaries.at(-1)?.name ?? query.afterName;
    const batch = await batchOfSummaries(connection, { ...query, afterName, limit });
    summaries.push(...batch);
    if (batch.length < limit || summaries.length === query.limit) return summaries;
    await nextTurn();
  }
}
