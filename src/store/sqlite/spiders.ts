import { and, asc, eq, max, type SQL } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { SavedSpider, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";
import { spiders, spiderVersions } from "./schema.ts";

function select({ db }: Connection, where: SQL | undefined): StoredSpider[] {
  return db
    .select()
    .from(spiders)
    .innerJoin(
      spiderVersions,
      and(eq(spiderVersions.spiderId, spiders.id), eq(spiderVersions.version, spiders.version)),
    )
    .where(where)
    .orderBy(asc(spiders.project), asc(spiders.name))
    .all()
    .map((row) => ({ ...row.spiders, versionId: row.spider_versions.id, definition: row.spider_versions.definition }));
}

export function findSpider(connection: Connection, project: string, name: string): StoredSpider | undefined {
  return select(connection, and(eq(spiders.project, project), eq(spiders.name, name)))[0];
}

export function listSpiders(connection: Connection, project: string | undefined): StoredSpider[] {
  return select(connection, project === undefined ? undefined : eq(spiders.project, project));
}

export function saveSpider(
  connection: Connection,
  project: string,
  name: string,
  definition: Record<string, unknown>,
  file: string | null,
): SavedSpider {
  const { db } = connection;
  const now = nowInIso();
  const before = findSpider(connection, project, name);
  const spiderId =
    before?.id ??
    db.insert(spiders).values({ project, name, version: 1, createdAt: now, updatedAt: now }).returning().get().id;
  const isSame = JSON.stringify(before?.definition) === JSON.stringify(definition);
  if (!isSame) {
    const last = db
      .select({ version: max(spiderVersions.version) })
      .from(spiderVersions)
      .where(eq(spiderVersions.spiderId, spiderId))
      .get();
    const version = (last?.version ?? 0) + 1;
    db.insert(spiderVersions).values({ spiderId, version, definition, createdAt: now }).run();
    db.update(spiders).set({ version, updatedAt: now }).where(eq(spiders.id, spiderId)).run();
  }
  db.update(spiders).set({ file }).where(eq(spiders.id, spiderId)).run();
  const spider = findSpider(connection, project, name) as StoredSpider;
  return { spider, change: isSame ? "unchanged" : before ? "updated" : "created" };
}

export function versionsOf({ db }: Connection, spiderId: number) {
  return db
    .select()
    .from(spiderVersions)
    .where(eq(spiderVersions.spiderId, spiderId))
    .orderBy(asc(spiderVersions.version))
    .all();
}
