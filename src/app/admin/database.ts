// What is in the database: its revision, its totals, its projects and its tables.
import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { suggest } from "../../core/nearest.ts";
import { QUEUE_STATUSES, type QueueStatus } from "../../store/site-queue.ts";
import type { Store, StoredSpider } from "../../store/store.ts";
import { useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";

const noInput = z.object({});

const revisionSchema = z.object({
  database: z.string().describe("Its file, or its URL without the password."),
  revision: z.string().describe("The last migration that was applied."),
});

const statsSchema = z.object({
  database: revisionSchema.shape.database,
  bytes: z.number(),
  projects: z.int(),
  spiders: z.int(),
  items: z.int(),
  runs: z.int(),
  bytes_by_table: z.array(z.object({ table: z.string(), bytes: z.number() })).describe("Largest first."),
  kept_html: z
    .array(z.object({ spider: z.string(), project: z.string(), pages: z.int(), bytes: z.number() }))
    .describe("Each spider's kept pages and their compressed size, largest first."),
  queue: z.record(z.enum(QUEUE_STATUSES), z.int()).describe("How many entries have each status."),
});

const tableSchema = z.object({ name: z.string(), rows: z.int() });

export type DatabaseStats = z.output<typeof statsSchema>;

const sumOf = (groups: { count: number }[]) => groups.reduce((sum, { count }) => sum + count, 0);

/** A project exists as long as it has a spider or a queue entry. */
const projectNames = (members: { project: string }[]) => [...new Set(members.map(({ project }) => project))].sort();

export const listProjects = useCase(
  { input: noInput, output: z.array(z.object({ name: z.string(), spiders: z.int(), queue: z.int() })) },
  async (runtime) => {
    const store = await runtime.store();
    const spiders = await store.listSpiders();
    const queued = await store.queue.counts();
    return projectNames([...spiders, ...queued]).map((name) => ({
      name,
      spiders: spiders.filter(({ project }) => project === name).length,
      queue: sumOf(queued.filter(({ project }) => project === name)),
    }));
  },
);

async function revisionOf({ inspector }: Store) {
  return { database: inspector.location, revision: await inspector.revision() };
}

/** Opening a database migrates it, if it can be written. */
export const databaseRevision = useCase({ input: noInput, output: revisionSchema }, async (runtime) =>
  revisionOf(await runtime.store()),
);

/** Unlike `databaseRevision`, it fails for a database that cannot be written. */
export const migrateDatabase = useCase({ input: noInput, output: revisionSchema }, (runtime) =>
  inOwnWorkspace({ runtime }, ({ store }) => revisionOf(store), "write"),
);

async function keptHtmlOf(spiders: StoredSpider[], store: Store): Promise<DatabaseStats["kept_html"]> {
  const kept = await Promise.all(
    spiders.map(async (spider) => ({
      spider: spider.name,
      project: spider.project,
      ...(await store.keptBytes(spider)),
    })),
  );
  return kept.sort((a, b) => b.bytes - a.bytes);
}

export const databaseStats = useCase({ input: noInput, output: statsSchema }, async (runtime) => {
  const store = await runtime.store();
  const { inspector } = store;
  const spiders = await store.listSpiders();
  const queued = await store.queue.counts();
  const countWith = (wanted: QueueStatus) => sumOf(queued.filter(({ status }) => status === wanted));
  return {
    database: inspector.location,
    bytes: await inspector.bytes(),
    projects: projectNames([...spiders, ...queued]).length,
    spiders: spiders.length,
    items: await inspector.rowCount("items"),
    runs: await inspector.rowCount("runs"),
    bytes_by_table: await inspector.bytesByTable(),
    kept_html: await keptHtmlOf(spiders, store),
    queue: Object.fromEntries(QUEUE_STATUSES.map((status) => [status, countWith(status)])) as DatabaseStats["queue"],
  };
});

export const listTables = useCase({ input: noInput, output: z.array(tableSchema) }, async (runtime) => {
  const { inspector } = await runtime.store();
  const names = await inspector.tables();
  return Promise.all(names.map(async (name) => ({ name, rows: await inspector.rowCount(name) })));
});

export const describeTable = useCase(
  {
    input: z.object({ table: z.string().describe("The table's name, in any letter case.") }),
    output: tableSchema.extend({
      columns: z.array(z.object({ name: z.string(), type: z.string(), nullable: z.boolean() })),
    }),
  },
  async (runtime, { table }) => {
    const { inspector } = await runtime.store();
    const names = await inspector.tables();
    const name = table.toLowerCase();
    if (!names.includes(name)) {
      const problem = `no table is named "${table}"`;
      throw new ConfigError({ key: runtime.optionName("table"), problem, fix: suggest(table, names) });
    }
    return { name, rows: await inspector.rowCount(name), columns: await inspector.columns(name) };
  },
);
