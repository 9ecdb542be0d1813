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
    text: row.spider_versions.text,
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
  content: Pick<StoredSpider, "definition" | "text" | "caller">,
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

/** A text that came from no file may be the only copy of someone's comments, and is never written over. */
const hasReplaceableText = ({ text, file }: StoredSpider) => text === null || file !== null;

/** `alike` is the stored spider, if it has the definition that is being saved. */
function textToSave(alike: StoredSpider | undefined, { text, baseVersion = alike?.version }: SaveTerms): string | null {
  const keepsText = alike && (text === undefined || baseVersion !== alike.version);
  return (keepsText ? alike.text : text) ?? null;
}

export async function saveSpider(
  connection: Connection,
  project: string,
  name: string,
  definition: Record<string, unknown>,
  file: string | null,
  terms: SaveTerms = {},
): Promise<SavedSpider> {
  const { caller = null, baseVersion, isImport } = terms;
  const { db, tables } = connection;
  const now = nowInIso();
  const before = await findSpider(connection, project, name);
  const hasSameDefinition = JSON.stringify(before?.definition) === JSON.stringify(definition);
  const regainsRights = Boolean(before?.caller) && !caller && !isImport;
  // Saving what is there already loses nobody's change, so a request that is repeated succeeds.
  if ((!hasSameDefinition || regainsRights) && baseVersion !== undefined) checkBaseVersion(name, before, baseVersion);
  const text = textToSave(hasSameDefinition ? before : undefined, terms);
  const spiderId = before?.id ?? (await insertSpider(connection, project, name, now));
  const runsAlike = before !== undefined && hasSameDefinition && rightsText(before.caller) === rightsText(caller);
  const isSame = runsAlike && (text === before.text || (isImport && hasReplaceableText(before)));
  if (!isSame) await addVersion(connection, spiderId, { definition, text, caller }, now);
  else if (text !== before.text)
    await db.update(tables.spiderVersions).set({ text }).where(eq(tables.spiderVersions.id, before.versionId));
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
