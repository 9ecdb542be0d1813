// What a check or a repair reads of one spider in the database.
import type { Item } from "../../core/item.ts";
import type { KeptRowQuery, PageOfRows, RowOnPage } from "../../store/kept-rows.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";
import type { ItemVersion, RunRecord, Store, StoredSpider, UrlRecord } from "../../store/store.ts";

const RUNS_READ = 60;

/** Some items in a row, counted from the newest. */
export interface ItemStretch {
  offset: number;
  limit: number;
}

/** Each method is one short read that gives plain data, so a thread can ask for it without holding up the main one. */
export interface SpiderRecords {
  /** Rows do not count, since they are judged by their pages. */
  countItems(): Promise<number>;
  /** Without rows, and without the items whose pages are gone. */
  items(stretch: ItemStretch): Promise<Item[]>;
  itemVersions(itemId: number): Promise<ItemVersion[]>;
  spiderVersions(): ReturnType<Store["spiderVersions"]>;
  /** Newest first. A crawl of an archive says nothing of the site as it is, and is left out. */
  latestRuns(): Promise<RunRecord[]>;
  findUrl(key: string): Promise<UrlRecord | undefined>;
  keptSnapshot(snapshotId: number): Promise<KeptSnapshot | undefined>;
  pagesOfRows(): Promise<PageOfRows[]>;
  rowsOnPage(query: KeptRowQuery): Promise<RowOnPage[]>;
  /** How many of these keys belong to stored rows, removed or not. */
  countRowsWithKeys(keys: string[]): Promise<number>;
  sitemapCounts(): ReturnType<Store["sitemapCounts"]>;
}

/** A spider that has never been imported has no `stored`, and empty records. */
export function recordsOf(store: Store, stored: StoredSpider | undefined): SpiderRecords {
  const rows = stored && store.keptRows(stored);
  return {
    countItems: async () => (stored && rows ? (await store.countItems(stored)) - (await rows.count()) : 0),
    async items(stretch) {
      const items: Item[] = [];
      const query = { ...stretch, skipRemoved: true, skipRows: true };
      if (stored) for await (const item of store.readItems(stored, query)) items.push(item);
      return items;
    },
    itemVersions: (itemId) => store.itemVersions(itemId),
    spiderVersions: async () => (stored ? store.spiderVersions(stored) : []),
    latestRuns: async () => (stored ? store.latestRuns(stored, RUNS_READ, "live") : []),
    findUrl: async (key) => stored && store.findUrl(stored, key),
    keptSnapshot: (snapshotId) => store.keptSnapshot(snapshotId),
    pagesOfRows: async () => rows?.pages() ?? [],
    rowsOnPage: async (query) => rows?.onPage(query) ?? [],
    countRowsWithKeys: async (keys) => (await rows?.withKeys(keys))?.length ?? 0,
    sitemapCounts: async () => (stored ? store.sitemapCounts(stored) : []),
  };
}
