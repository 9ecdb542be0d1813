// A sample of what a spider has stored, as the standard for what it gives today.
import type { ItemValues } from "../../core/item.ts";
import type { Spider } from "../../spider/spider.ts";
import type { ItemVersion } from "../../store/store.ts";
import { givesRows, type ItemMark, kindOf, marksOf } from "./marks.ts";
import { findOverwrites, type VersionedItem } from "./overwrites.ts";
import type { ItemStretch, SpiderRecords } from "./records.ts";

export interface PastItem {
  /** The item's fullest version with right values, which a crawl after a redesign may have written over. */
  values: ItemValues;
  marks: Set<ItemMark>;
  /** Whether `values` is the item's version today. */
  isLatest: boolean;
  /** The item was first stored by selectors that had begun to give wrong values, so it is no standard. */
  isSuspect: boolean;
  scrapedAt: string;
}

const NEWEST_ITEMS = 200;
/** The newest items are read this many at a time, which keeps each read short. */
const ITEMS_PER_READ = 20;
/** A spider that broke weeks ago has only broken items among its newest, so older stretches are read too. */
const OLDER_STRETCHES = 10;
const OLDER_STRETCH_ITEMS = 30;

/** All of the newest items, and then stretches that are spread evenly over the rest. */
function* stretchesToRead(itemCount: number): Generator<ItemStretch> {
  for (let offset = 0; offset < Math.min(NEWEST_ITEMS, itemCount); offset += ITEMS_PER_READ)
    yield { offset, limit: ITEMS_PER_READ };
  const step = Math.max(OLDER_STRETCH_ITEMS, Math.ceil((itemCount - NEWEST_ITEMS) / OLDER_STRETCHES));
  for (let offset = NEWEST_ITEMS; offset < itemCount; offset += step) yield { offset, limit: OLDER_STRETCH_ITEMS };
}

async function readVersionedItems(spider: Spider, records: SpiderRecords): Promise<VersionedItem[]> {
  // A callback that gives rows today may once have made one item of a whole page.
  const isStandard = (item: ItemValues) => item.source !== "pdf" && !givesRows(kindOf(item), spider);
  // A crawl that stores items meanwhile shifts the stretches, so one item may be read twice.
  const byId = new Map<number, VersionedItem>();
  for (const stretch of stretchesToRead(await records.countItems())) {
    const items = (await records.items(stretch)).filter(isStandard);
    for (const item of items) byId.set(item.id, { item, versions: await records.itemVersions(item.id) });
  }
  return [...byId.values()];
}

function pastItem({ item, versions }: VersionedItem, wrong: Set<ItemVersion>, spider: Spider): PastItem {
  const right = versions.filter((version) => !wrong.has(version));
  const isSuspect = versions.length > 0 && right.length === 0;
  const isRightToday = right.at(-1) === versions.at(-1);
  const newestFirst = right.map(({ values }) => values).reverse();
  if (isRightToday || isSuspect) newestFirst.unshift(item);
  const fullest = newestFirst
    .map((values) => ({ values, marks: marksOf(values, spider) }))
    .reduce((best, version) => {
      const isFuller = version.marks.size > best.marks.size && kindOf(version.values) === kindOf(item);
      return isFuller ? version : best;
    });
  return { ...fullest, isLatest: fullest.values === item, isSuspect, scrapedAt: item.scraped_at };
}

/** Newest first. */
export async function readHistory(spider: Spider, records: SpiderRecords): Promise<PastItem[]> {
  const items = await readVersionedItems(spider, records);
  const wrong = await findOverwrites(items, spider, records);
  return items.map((item) => pastItem(item, wrong, spider));
}

/** The items that can serve as a standard, by their kind. */
export function byKind(history: readonly PastItem[]): Map<string, PastItem[]> {
  const kinds = new Map<string, PastItem[]>();
  for (const item of history.filter(({ isSuspect }) => !isSuspect)) {
    const kind = kindOf(item.values);
    kinds.set(kind, [...(kinds.get(kind) ?? []), item]);
  }
  return kinds;
}
