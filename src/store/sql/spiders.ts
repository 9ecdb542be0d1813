import { and, asc, eq, max, type SQL } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import { checkBaseVersion, type SaveTerms } from "../spider-saving.ts";
import type { SavedSpider, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";

async function select(
  { db, tables: { spiders, spiderVersions } }: Connection,
  where: SQL | undefined,
): Promise<StoredSpider[]> {
  const rows = await db
    .select()
    .from(spiders)
    .innerJoin(
      spiderVersions,
      and(eq(spiderVersions.spiderId, spiders.id), eq(spiderVersions.version, spiders.version)),
    )
    .where(where)
    .orderBy(asc(spiders.project), asc(spiders.name));
  return rows.map((row) => ({
    ...row.spiders,
    versionId: row.spider_versions.id,
    definition: row.spider_versions.definition,
    caller: row.spider_versions.caller,
  }));
}

export async function findSpider(
  connection: Connection,
  project: string,
  name: string,
): Promise<StoredSpider | undefined> {
  const { spiders } = connection.tables;
  return (await select(connection, and(eq(spiders.project, project), eq(spiders.name, name))))[0];
}

export function listSpiders(connection: Connection, project: string | undefined): Promise<StoredSpider[]> {
  return select(connection, project === undefined ? undefined : eq(connection.tables.spiders.project, project));
}

async function insertSpider(
  { db, tables: { spiders } }: Connection,
  project: string,
  name: string,
  now: string,
): Promise<number> {
  const [spider] = await db
    .insert(spiders)
    .values({ project, name, version: 1, createdAt: now, updatedAt: now })
    .returning();
  return spider?.id as number;
}

async function addVersion(
  { db, tables: { spiders, spiderVersions } }: Connection,
  spiderId: number,
  content: { definition: Record<string, unknown>; caller: SaveTerms["caller"] },
  now: string,
): Promise<void> {
  const [last] = await db
    .select({ version: max(spiderVersions.version) })
    .from(spiderVersions)
    .where(eq(spiderVersions.spiderId, spiderId));
  const version = (last?.version ?? 0) + 1;
  await db.insert(spiderVersions).values({ spiderId, version, ...content, createdAt: now });
  await db.update(spiders).set({ version, updatedAt: now }).where(eq(spiders.id, spiderId));
}

/** The server's own port may differ with each start, which is no reason for a new version. */
const rightsText = (caller: SaveTerms["caller"]) => JSON.stringify(caller?.privateHosts ?? null);

export async function saveSpider(
  connection: Connection,
  project: string,
  name: string,
  definition: Record<string, unknown>,
  file: string | null,
  { caller = null, baseVersion }: SaveTerms = {},
): Promise<SavedSpider> {
  const { db, tables } = connection;
  const now = nowInIso();
  const before = await findSpider(connection, project, name);
  const hasSameDefinition = JSON.stringify(before?.definition) === JSON.stringify(definition);
  // Saving what is there already loses nobody's change, so a request that is repeated succeeds.
  if (!hasSameDefinition && baseVersion !== undefined) checkBaseVersion(name, before, baseVersion);
  const spiderId = before?.id ?? (await insertSpider(connection, project, name, now));
  const isSame = hasSameDefinition && rightsText(before?.caller) === rightsText(caller);
  if (!isSame) await addVersion(connection, spiderId, { definition, caller }, now);
  await db.update(tables.spiders).set({ file }).where(eq(tables.spiders.id, spiderId));
  const spider = (await findSpider(connection, project, name)) as StoredSpider;
  if (!before) return { spider, change: "created" };
  return { spider, change: isSame ? "unchanged" : "updated" };
}

export function versionsOf({ db, tables: { spiderVersions } }: Connection, spiderId: number) {
  return db
    .select()
    .from(spiderVersions)
    .where(eq(spiderVersions.spiderId, spiderId))
    .orderBy(asc(spiderVersions.version));
}
