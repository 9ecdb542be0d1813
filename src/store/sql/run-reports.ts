import { and, desc, eq, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { Count } from "../../core/outcomes.ts";
import type { Backwards, RunSummary } from "../overview.ts";
import type { RunRecord, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";
import type { Tables } from "./tables.ts";

/** A LIKE pattern for the `overrides` of a run that read an archive. */
export const OF_ARCHIVE = '%"archive":%';

/** The run read the site, and not an archive of it. */
export const isLiveRun = (runs: Tables["runs"]) => sql`(${runs.overrides} not like ${OF_ARCHIVE})`;

interface RunSelection {
  where: SQL | undefined;
  limit: number;
}

/** A killed crawl could not record its end, so its run still says "running" while nobody holds the spider's lock. */
async function lookAtRuns({ db, tables, read, isLocked }: Connection, { where, limit }: RunSelection) {
  const { runs, spiders, spiderVersions } = tables;
  const rows = await read(() =>
    db
      .select({ run: runs, name: spiders.name, version: spiderVersions.version })
      .from(runs)
      .innerJoin(spiders, eq(spiders.id, runs.spiderId))
      .innerJoin(spiderVersions, eq(spiderVersions.id, runs.versionId))
      .where(where)
      .orderBy(desc(runs.id))
      .limit(limit),
  );
  const seemKilled = new Set<number>();
  for (const { run, name } of rows)
    if (run.state === "running" && !(await isLocked({ id: run.spiderId, name }))) seemKilled.add(run.id);
  return { rows, seemKilled };
}

async function countsByRun({ db, tables: { runCounts }, read }: Connection, runIds: number[]) {
  const rows = await read(() =>
    db.select().from(runCounts).where(inArray(runCounts.runId, runIds)).orderBy(runCounts.outcome, runCounts.detail),
  );
  const counts = new Map(runIds.map((id): [number, Count[]] => [id, []]));
  for (const { runId, ...count } of rows) counts.get(runId)?.push(count);
  return counts;
}

/** Newest first. */
export async function runSummaries(
  connection: Connection,
  selection: RunSelection,
): Promise<(RunSummary & { spiderId: number })[]> {
  const first = await lookAtRuns(connection, selection);
  // A crawl that ends between the reading of its row and of its lock seems killed too, but only once.
  const { rows, seemKilled } = first.seemKilled.size > 0 ? await lookAtRuns(connection, selection) : first;
  const runIds = rows.map(({ run }) => run.id);
  const allCounts = await countsByRun(connection, runIds);
  return rows.map(({ run, version }) => {
    const { id, spiderId, state, stopReason, startUrls, startedAt, finishedAt, rowCount, rowPageCount } = run;
    const counts = allCounts.get(id) ?? [];
    const storedPages = counts.reduce((sum, { outcome, count }) => sum + (outcome === "stored" ? count : 0), 0);
    const wasKilled = seemKilled.has(id);
    return {
      id,
      spiderId,
      version,
      state: wasKilled ? "interrupted" : state,
      stopReason: wasKilled ? "killed" : stopReason,
      startUrls: JSON.parse(startUrls),
      startedAt,
      finishedAt,
      counts,
      items: storedPages - rowPageCount + rowCount,
    };
  });
}

export function runsOf(connection: Connection, spider: { id: number }, { before, limit }: Backwards) {
  const { runs } = connection.tables;
  const where = and(eq(runs.spiderId, spider.id), before === undefined ? undefined : lt(runs.id, before));
  return runSummaries(connection, { where, limit });
}

export async function latestRuns(
  connection: Connection,
  spider: StoredSpider,
  limit: number,
  only?: "live",
): Promise<RunRecord[]> {
  const { runs } = connection.tables;
  const where = and(eq(runs.spiderId, spider.id), only && isLiveRun(runs));
  const records: RunRecord[] = [];
  for (const { spiderId, version, ...run } of await runSummaries(connection, { where, limit }))
    records.push({ ...run, queued: await connection.countQueued(run.id) });
  return records;
}
