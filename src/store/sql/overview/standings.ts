// How all of a project's spiders fare, read a hundred at a time so that other requests are answered between.
import { setImmediate as nextTurn } from "node:timers/promises";
import { and, asc, desc, eq, getTableColumns, gte, inArray, sql } from "drizzle-orm";
import type { Overview, SpiderStanding } from "../../overview.ts";
import type { Connection } from "../connection.ts";
import { runSummaries } from "../run-reports.ts";
import { runYields } from "./run-yields.ts";

const BATCH_SPIDERS = 100;

type StandingQuery = Parameters<Overview["standings"]>[0];
type Named = Pick<SpiderStanding, "id" | "name" | "active" | "version" | "updatedAt">;

async function inBatches<Entry, Result>(entries: Entry[], work: (batch: Entry[]) => Promise<Result[]>) {
  const results: Result[] = [];
  for (let start = 0; start < entries.length; start += BATCH_SPIDERS) {
    if (start > 0) await nextTurn();
    results.push(...(await work(entries.slice(start, start + BATCH_SPIDERS))));
  }
  return results;
}

function selectChecks({ db, tables: { lastChecks } }: Connection, ids: number[]) {
  const { report, ...verdict } = getTableColumns(lastChecks);
  return db.select(verdict).from(lastChecks).where(inArray(lastChecks.spiderId, ids));
}

function selectFailedFirings({ db, tables: { lastFirings } }: Connection, ids: number[]) {
  return db
    .select()
    .from(lastFirings)
    .where(and(inArray(lastFirings.spiderId, ids), eq(lastFirings.hasFailed, true)));
}

/** A job outlives its spider, so one from before this spider was made is another's. */
async function selectFailedJobs({ db, tables: { jobs, spiders } }: Connection, ids: number[]) {
  const newest = db
    .select({ position: jobs.position })
    .from(jobs)
    .where(and(eq(jobs.project, spiders.project), eq(jobs.spider, spiders.name), eq(jobs.kind, "crawl")))
    .orderBy(desc(jobs.position))
    .limit(1);
  const rows = await db
    .select({ position: sql`${newest}`.mapWith(Number) })
    .from(spiders)
    .where(inArray(spiders.id, ids));
  const positions = rows.flatMap(({ position }) => position ?? []);
  return db
    .select({ spiderId: spiders.id, id: jobs.id, error: jobs.error, endedAt: jobs.endedAt })
    .from(jobs)
    .innerJoin(spiders, and(eq(spiders.project, jobs.project), eq(spiders.name, jobs.spider)))
    .where(and(inArray(jobs.position, positions), eq(jobs.state, "failed"), gte(jobs.createdAt, spiders.createdAt)));
}

async function standingsOf(connection: Connection, spiders: Named[], runCount: number): Promise<SpiderStanding[]> {
  const { read, tables } = connection;
  const ids = spiders.map(({ id }) => id);
  const yields = await runYields(connection, ids, runCount);
  const runIds = [...yields.values()].flatMap((runs) =>
    runs.slice(0, runs[0]?.state === "running" ? 2 : 1).map(({ id }) => id),
  );
  const summaries = await runSummaries(connection, { where: inArray(tables.runs.id, runIds), limit: 2 * ids.length });
  const checks = await read(() => selectChecks(connection, ids));
  const failedFirings = await read(() => selectFailedFirings(connection, ids));
  const failedJobs = await read(() => selectFailedJobs(connection, ids));
  return spiders.map((spider) => {
    const isOwn = ({ spiderId }: { spiderId: number }) => spiderId === spider.id;
    const runs = summaries.filter(isOwn);
    return {
      ...spider,
      lastRun: runs[0],
      lastEndedRun: runs.find(({ state }) => state !== "running"),
      yields: yields.get(spider.id) ?? [],
      checks: checks.filter(isOwn),
      failedFirings: failedFirings.filter(isOwn),
      failedJob: failedJobs.find(isOwn),
    };
  });
}

export async function standings(connection: Connection, query: StandingQuery): Promise<SpiderStanding[]> {
  const { db, dialect, read } = connection;
  const { spiders } = connection.tables;
  const { id, name, active, version, updatedAt } = spiders;
  const isWanted = and(
    eq(spiders.project, query.project),
    query.id === undefined ? undefined : eq(id, query.id),
    query.nameHas ? dialect.contains(name, query.nameHas) : undefined,
  );
  const named = await read(() =>
    db.select({ id, name, active, version, updatedAt }).from(spiders).where(isWanted).orderBy(asc(name)),
  );
  return inBatches(named, (batch) => standingsOf(connection, batch, query.runs));
}

function siteUrlOf({ source_url, start_urls }: Record<string, unknown>): string | null {
  const url = source_url ?? (Array.isArray(start_urls) ? start_urls[0] : start_urls);
  return typeof url === "string" ? url : null;
}

export async function outlines(connection: Connection, ids: number[], runCount: number) {
  const { db, read } = connection;
  const { spiders, spiderVersions } = connection.tables;
  const isInUse = and(eq(spiderVersions.spiderId, spiders.id), eq(spiderVersions.version, spiders.version));
  const entries = await inBatches(ids, async (batch) => {
    const yields = await runYields(connection, batch, runCount);
    const rows = await read(() =>
      db
        .select({ id: spiders.id, definition: spiderVersions.definition })
        .from(spiders)
        .innerJoin(spiderVersions, isInUse)
        .where(inArray(spiders.id, batch)),
    );
    return rows.map(
      ({ id, definition }) => [id, { yields: yields.get(id) ?? [], siteUrl: siteUrlOf(definition) }] as const,
    );
  });
  return new Map(entries);
}
