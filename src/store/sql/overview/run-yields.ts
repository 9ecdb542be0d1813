// The latest runs of many spiders at once, each in a few numbers. The cost does not grow with a spider's history.
import { and, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { RunYield } from "../../overview.ts";
import type { Connection } from "../connection.ts";
import { isLiveRun, OF_ARCHIVE } from "../run-reports.ts";
import { lossesOf } from "./run-losses.ts";

const KNOWN_REASONS = ["known", "too_old"];

/** The ids come as one text for each spider. A join would leave it to the planner whether to read all the runs. */
async function latestRunIds({ db, read, tables }: Connection, spiderIds: number[], limit: number): Promise<number[]> {
  const { runs, spiders } = tables;
  const latest = db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.spiderId, spiders.id), isLiveRun(runs)))
    .orderBy(desc(runs.id));
  const ids = sql<string | null>`(select string_agg(cast(latest.id as text), ',') from ${latest.limit(limit)} latest)`;
  const rows = await read(() => db.select({ ids }).from(spiders).where(inArray(spiders.id, spiderIds)));
  return rows.flatMap((row) => row.ids?.split(",").map(Number) ?? []);
}

function selectYields({ db, dialect, tables }: Connection, runIds: number[]) {
  const { runs, runCounts } = tables;
  const { id, spiderId, state, stopReason, startedAt, rowCount, rowPageCount } = runs;
  const pagesWhere = (isCounted: SQL | undefined) =>
    sql`(select coalesce(sum(${runCounts.count}), 0) from ${runCounts} where ${runCounts.runId} = ${id} and ${isCounted})`;
  const isKnown = and(eq(runCounts.outcome, "skipped"), inArray(runCounts.detail, KNOWN_REASONS));
  const latestStarts = sql`(select start_urls from runs newest where newest.spider_id = ${spiderId} and newest.overrides not like ${OF_ARCHIVE} order by newest.id desc limit 1)`;
  return db
    .select({
      id,
      spiderId,
      state,
      stopReason,
      startedAt,
      items: sql`${pagesWhere(eq(runCounts.outcome, "stored"))} - ${rowPageCount} + ${rowCount}`.mapWith(Number),
      knownPages: pagesWhere(isKnown).mapWith(Number),
      hasLatestStarts: sql`${runs.startUrls} = ${latestStarts}`.mapWith(Boolean),
    })
    .from(runs)
    .where(dialect.numberIn(id, sql.param(dialect.list(runIds))))
    .orderBy(desc(id));
}

/** The live runs, newest first, by the spider's id. A run that was killed may still say "running". */
export async function runYields(connection: Connection, spiderIds: number[], limit: number) {
  const runIds = await latestRunIds(connection, spiderIds, limit);
  const losses = await lossesOf(connection, runIds);
  const yields = new Map(spiderIds.map((id): [number, RunYield[]] => [id, []]));
  for (const { spiderId, ...run } of await connection.read(() => selectYields(connection, runIds)))
    yields.get(spiderId)?.push({ ...run, lost: losses.get(run.id) ?? null });
  return yields;
}
