import { and, asc, eq, getTableColumns, gt, type SQL } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { StoredFeeds } from "../../feeds.ts";
import type { Connection } from "../connection.ts";
import { latestOfItems, latestOfSpider } from "./latest-changes.ts";

export function storedFeeds(connection: Connection): StoredFeeds {
  const { db, read, write, insertAll } = connection;
  const { atomFeeds, spiders } = connection.tables;
  const feedsWhere = (condition: SQL | undefined, limit: number) =>
    read(() =>
      db
        .select({ ...getTableColumns(atomFeeds), spider: spiders.name })
        .from(atomFeeds)
        .leftJoin(spiders, eq(spiders.id, atomFeeds.spiderId))
        .where(condition)
        .orderBy(asc(atomFeeds.id))
        .limit(limit),
    );
  return {
    async create(feed) {
      const [id] = await write(undefined, () => insertAll(atomFeeds, [{ ...feed, createdAt: nowInIso() }]));
      return id as number;
    },
    find: async (id) => (await feedsWhere(eq(atomFeeds.id, id), 1))[0],
    list({ project, spiderId, afterId, limit }) {
      const isOfSpider = spiderId === undefined ? undefined : eq(atomFeeds.spiderId, spiderId);
      return feedsWhere(and(eq(atomFeeds.project, project), isOfSpider, gt(atomFeeds.id, afterId)), limit);
    },
    async setToken(id, token) {
      await write(undefined, () => db.update(atomFeeds).set({ token }).where(eq(atomFeeds.id, id)));
    },
    async delete(id) {
      await write(undefined, () => db.delete(atomFeeds).where(eq(atomFeeds.id, id)));
    },
    latestOfSpider: (spiderId, beforeSeq) => latestOfSpider(connection, spiderId, beforeSeq),
    latestOfItems: (itemIds, beforeSeq) => latestOfItems(connection, itemIds, beforeSeq),
  };
}
