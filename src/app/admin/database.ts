// What is in the database, as totals and as tables.
import { ConfigError } from "../../core/errors.ts";
import { suggest } from "../../core/nearest.ts";
import { QUEUE_STATUSES } from "../../store/site-queue.ts";
import type { Selection } from "../../store/store.ts";
import { type InProject, inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";

export function listProjects(options: InProject): Promise<{ name: string; spiders: number; queue: number }[]> {
  return inOwnWorkspace(options, async ({ store }) => {
    const [spiders, queued] = [await store.listSpiders(), await store.queue.counts()];
    return [...new Set([...spiders, ...queued].map(({ project }) => project))].sort().map((name) => ({
      name,
      spiders: spiders.filter(({ project }) => project === name).length,
      queue: queued.reduce((sum, { project, count }) => sum + (project === name ? count : 0), 0),
    }));
  });
}

async function revisionOf({ store: { inspector } }: Workspace): Promise<{ database: string; revision: string }> {
  return { database: inspector.location, revision: await inspector.revision() };
}

/** Opening a database migrates it, if it can be written. */
export const databaseRevision = (options: InProject) => inOwnWorkspace(options, revisionOf);

export const migrateDatabase = (options: InProject) => inOwnWorkspace(options, revisionOf, "write");

export function databaseStats(options: InProject) {
  return inOwnWorkspace(options, async ({ store }) => {
    const { inspector } = store;
    const [spiders, queued] = [await store.listSpiders(), await store.queue.counts()];
    const waiting = (wanted: string) =>
      queued.reduce((sum, { status, count }) => sum + (status === wanted ? count : 0), 0);
    return {
      database: inspector.location,
      bytes: await inspector.bytes(),
      projects: new Set([...spiders, ...queued].map(({ project }) => project)).size,
      spiders: spiders.length,
      items: await inspector.rowCount("items"),
      runs: await inspector.rowCount("runs"),
      bytes_by_table: await inspector.bytesByTable(),
      kept_html: (
        await Promise.all(
          spiders.map(async (spider) => ({
            spider: spider.name,
            project: spider.project,
            ...(await store.keptBytes(spider)),
          })),
        )
      ).sort((a, b) => b.bytes - a.bytes),
      queue: Object.fromEntries(QUEUE_STATUSES.map((status) => [status, waiting(status)])),
    };
  });
}

export function listTables(options: InProject): Promise<{ name: string; rows: number }[]> {
  return inOwnWorkspace(options, async ({ store: { inspector } }) =>
    Promise.all((await inspector.tables()).map(async (name) => ({ name, rows: await inspector.rowCount(name) }))),
  );
}

export function describeTable(wanted: string, options: InProject) {
  return inOwnWorkspace(options, async ({ store: { inspector } }) => {
    const tables = await inspector.tables();
    const name = tables.find((table) => table === wanted.toLowerCase());
    if (!name)
      throw new ConfigError({ key: "TABLE", problem: `no table is named "${wanted}"`, fix: suggest(wanted, tables) });
    return { name, rows: await inspector.rowCount(name), columns: await inspector.columns(name) };
  });
}

export interface QueryHandlers {
  confirmWrite(): Promise<boolean>;
  onRows(result: Selection): Promise<void>;
}

/** Gives the number of rows that a write changed, or nothing for a read. */
export function runQuery(
  sql: string,
  options: InProject,
  { confirmWrite, onRows }: QueryHandlers,
): Promise<number | undefined> {
  return inOwnWorkspace(options, async ({ store: { inspector } }) => {
    if (await inspector.writes(sql)) return (await confirmWrite()) ? inspector.change(sql) : 0;
    await inspector.select(sql, onRows);
    return undefined;
  });
}
