import { eq, max } from "drizzle-orm";
import type { Store } from "../store.ts";
import type { Connection } from "./connection.ts";
import { storedCopies } from "./copies/copies.ts";
import { storedFeeds } from "./feeds/feeds.ts";
import { storedPauses } from "./host-pauses.ts";
import { changesAfter } from "./items/change-feed.ts";
import { readHistory } from "./items/history.ts";
import { importItems } from "./items/item-importer.ts";
import { findItem, readItems } from "./items/item-reader.ts";
import { itemSearch } from "./items/item-search.ts";
import { itemVersions, readVersions } from "./items/item-versions.ts";
import { openJournal } from "./items/journal.ts";
import { keptPageOf, keptPages, keptSnapshot } from "./items/kept-pages.ts";
import { nearCopies } from "./items/near-copies.ts";
import { keptBytes, pruneSnapshots } from "./items/pruning.ts";
import { rewriter } from "./items/rewriter.ts";
import { storedJobs } from "./jobs/jobs.ts";
import { overviewOf } from "./overview/overview.ts";
import { keptRows } from "./rows/kept-rows.ts";
import { openSoleFrontier } from "./run/frontier.ts";
import { latestRuns } from "./run-reports.ts";
import { storedSchedules } from "./schedules/schedules.ts";
import { storedScrapes } from "./scrapes/scrapes.ts";
import { siteQueue } from "./site-queue.ts";
import { findSpider, listSpiders, saveSpider, versionsOf } from "./spiders.ts";
import { findUrl, sitemapCounts } from "./url-records.ts";
import { storedWebhooks } from "./webhooks/webhooks.ts";

export function sqlStore(connection: Connection): Omit<Store, "fleet" | "copyFrom"> {
  const { db, read, write, inspector, lockSpider, close } = connection;
  const { items, spiders } = connection.tables;
  return {
    inspector,
    close,
    lockSpider,
    queue: siteQueue(connection),
    pauses: storedPauses(connection),
    overview: overviewOf(connection),
    jobs: storedJobs(connection),
    schedules: storedSchedules(connection),
    webhooks: storedWebhooks(connection),
    feeds: storedFeeds(connection),
    copies: storedCopies(connection),
    scrapes: storedScrapes(connection),
    saveSpider: (project, name, definition, file, terms) =>
      write(undefined, () => saveSpider(connection, project, name, definition, file, terms)),
    findSpider: (project, name) => read(() => findSpider(connection, project, name)),
    listSpiders: (project) => read(() => listSpiders(connection, project)),
    spiderVersions: ({ id }) => read(() => versionsOf(connection, id)),
    async describeSpider({ id }, facts) {
      await write(undefined, () => db.update(spiders).set(facts).where(eq(spiders.id, id)));
    },
    async deleteSpider(spider) {
      const unlock = await lockSpider(spider);
      await write(spider.id, () => db.delete(spiders).where(eq(spiders.id, spider.id))).finally(unlock);
      await connection.returnSpace();
    },

    async lastItemId(spider) {
      const [last] = await read(() => db.select({ id: max(items.id) }).from(items));
      // A crawl may have taken a lower id and not committed it yet. An empty write waits until it has.
      if (connection.hasManyWriters) await write(spider.id, async () => {});
      return last?.id ?? 0;
    },
    countItems: ({ id }) => connection.countItems(id),
    readItems: ({ id }, query) => readItems(connection, id, query),
    findItem: (id, filters = {}) => read(() => findItem(connection, id, filters)),
    search: (words) => itemSearch(connection, words),
    spiderNames: (project) =>
      read(() => db.select({ id: spiders.id, name: spiders.name }).from(spiders).where(eq(spiders.project, project))),
    nearCopies: ({ id }, query) => nearCopies(connection, id, query),
    importItems: ({ id }, imported) => write(id, () => importItems(connection, id, imported)),
    itemVersions: (itemId) => itemVersions(connection, itemId),
    readVersions: (itemId, beforeSeq) => readVersions(connection, itemId, beforeSeq),
    readHistory: (query) => readHistory(connection, query),
    changesAfter: (project, spider, since, from) =>
      changesAfter(connection, { project, spiderId: spider?.id }, since, from),

    keptPages: ({ id }) => keptPages(connection, id),
    keptPageOf: (itemId) => read(() => keptPageOf(connection, itemId)),
    keptRows: ({ id }) => keptRows(connection, id),
    keptSnapshot: (snapshotId) => read(() => keptSnapshot(connection, snapshotId)),
    keptBytes: ({ id }) => read(() => keptBytes(connection, id)),
    pruneSnapshots: ({ id }, before) => pruneSnapshots(connection, id, before),
    keepLogShort: connection.keepLogShort,
    returnSpace: () => connection.returnSpace(),
    async openRewriter(spider, { readOnly }) {
      const unlock = readOnly ? async () => {} : await lockSpider(spider);
      return rewriter(connection, spider.id, unlock);
    },

    findUrl: ({ id }, key) => read(() => findUrl(connection, id, key)),
    sitemapCounts: ({ id }) => read(() => sitemapCounts(connection, id)),
    latestRuns: (spider, limit, only) => latestRuns(connection, spider, limit, only),
    openJournal: (spider, runId) => openJournal(connection, spider, runId),
    openRun: (plan, heldLock) => openSoleFrontier(connection, plan, heldLock),
  };
}
