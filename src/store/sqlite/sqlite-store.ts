import { count, eq, max } from "drizzle-orm";
import type { Store } from "../store.ts";
import { changesAfter, itemVersions } from "./change-feed.ts";
import { connect } from "./connection.ts";
import { lockSpider } from "./crawl-lock.ts";
import { SqliteFrontier } from "./frontier.ts";
import { inspector } from "./inspector.ts";
import { importItems } from "./item-importer.ts";
import { readItems } from "./item-reader.ts";
import { keptPages, keptSnapshot } from "./kept-pages.ts";
import { keptBytes, pruneSnapshots } from "./pruning.ts";
import { rewriter } from "./rewriter.ts";
import { latestRuns, markJournaled } from "./run-reports.ts";
import { items, spiders } from "./schema.ts";
import { siteQueue } from "./site-queue.ts";
import { findSpider, listSpiders, saveSpider, versionsOf } from "./spiders.ts";
import { findUrl, sitemapCounts } from "./url-records.ts";

/** Opens the file, creating or migrating it as needed. */
export async function openSqliteStore(path: string): Promise<Store> {
  const connection = await connect(path);
  const { db, read, write } = connection;
  return {
    saveSpider: async (project, name, definition, file) =>
      write(() => saveSpider(connection, project, name, definition, file)),
    findSpider: async (project, name) => read(() => findSpider(connection, project, name)),
    listSpiders: async (project) => read(() => listSpiders(connection, project)),
    lastItemId: async () =>
      read(
        () =>
          db
            .select({ id: max(items.id) })
            .from(items)
            .get()?.id ?? 0,
      ),
    countItems: async ({ id }) =>
      read(() => db.select({ count: count() }).from(items).where(eq(items.spiderId, id)).get()?.count ?? 0),

    latestRuns: async (spider, limit) => read(() => latestRuns(connection, spider, limit)),
    markJournaled: async (runId) => write(() => markJournaled(connection, runId)),
    importItems: async ({ id }, imported) => write(() => importItems(connection, id, imported)),
    describeSpider: async ({ id }, facts) =>
      void write(() => db.update(spiders).set(facts).where(eq(spiders.id, id)).run()),
    queue: siteQueue(connection),
    inspector: inspector(connection),

    async deleteSpider(spider) {
      const unlock = lockSpider(path, spider);
      try {
        write(() => db.delete(spiders).where(eq(spiders.id, spider.id)).run());
      } finally {
        unlock();
      }
    },

    async *readItems({ id }, query) {
      yield* readItems(connection, id, query);
    },

    async *keptPages({ id }) {
      yield* keptPages(connection, id);
    },

    keptSnapshot: async (snapshotId) => read(() => keptSnapshot(connection, snapshotId)),
    findUrl: async ({ id }, key) => read(() => findUrl(connection, id, key)),
    itemVersions: async (itemId) => read(() => itemVersions(connection, itemId)),
    changesAfter: async (project, spider, since, from) =>
      read(() => changesAfter(connection, project, spider?.id, since, from)),
    sitemapCounts: async ({ id }) => read(() => sitemapCounts(connection, id)),
    keptBytes: async ({ id }) => read(() => keptBytes(connection, id)),
    pruneSnapshots: async ({ id }, before) => pruneSnapshots(connection, id, before),
    spiderVersions: async ({ id }) => read(() => versionsOf(connection, id)),
    openRewriter: async (spider, { readOnly }) =>
      rewriter(connection, spider.id, readOnly ? () => {} : lockSpider(path, spider)),

    async openRun(plan) {
      const unlock = lockSpider(path, plan.spider);
      try {
        return write(() => new SqliteFrontier(connection, plan, unlock));
      } catch (error) {
        unlock();
        throw error;
      }
    },

    close: async () => connection.close(),
  };
}
