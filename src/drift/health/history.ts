// A sample of what a spider has stored, as the standard for what it gives today.
import { fieldsOf, type ItemValues } from "../../core/item.ts";
import type { Spider } from "../../spider/spider.ts";
import type { ItemVersion, Store, StoredSpider } from "../../store/store.ts";
import { kindOf, type Mark, marksOf } from "./marks.ts";
import { findOverwrites, type Lineage } from "./overwrites.ts";

export interface PastItem {
  /** Its fullest version with right values, since a crawl after a redesign may have written over it. */
  values: ItemValues;
  marks: Set<Mark>;
  /** Whether that is its version today. */
  isLatest: boolean;
  /** It was first stored by selectors that had begun to give wrong values, so it is no standard. */
  isSuspect: boolean;
  scrapedAt: string;
}

const NEWEST_ITEMS = 200;
/** A spider that broke weeks ago has only broken items among its newest, so older stretches are read too. */
const OLDER_STRETCHES = 10;
const STRETCH_ITEMS = 30;
const RATE_STRETCH = 20;
/** A mark that was never this common is an optional one. */
const USUAL_SHARE = 0.5;
/** An optional number, such as a sale price, comes and goes on all pages at once. */
const USUAL_SHARE_OF_NUMBERS = 0.8;

function pastItem({ item, versions: all }: Lineage, wrong: Set<ItemVersion>, spider: Spider): PastItem {
  const right = all.filter((version) => !wrong.has(version));
  const isSuspect = all.length > 0 && right.length === 0;
  const versions = [
    ...(isSuspect || right.at(-1) === all.at(-1) ? [item] : []),
    ...right.map(({ values }) => values).reverse(),
  ].map((values) => ({ values, marks: marksOf(values, spider) }));
  const fullest = versions.reduce((best, version) =>
    version.marks.size > best.marks.size && kindOf(version.values) === kindOf(item) ? version : best,
  );
  return {
    ...fullest,
    isLatest: fullest.values === item,
    isSuspect,
    scrapedAt: item.scraped_at,
  };
}

/** Newest first. */
export async function readHistory(stored: StoredSpider, spider: Spider, store: Store): Promise<PastItem[]> {
  const older = (await store.countItems(stored)) - NEWEST_ITEMS;
  const gap = Math.max(STRETCH_ITEMS, Math.ceil(older / OLDER_STRETCHES));
  const stretches = Array.from({ length: Math.max(0, Math.ceil(older / gap)) }, (_, index) => ({
    offset: NEWEST_ITEMS + index * gap,
    limit: STRETCH_ITEMS,
  }));
  const lineages: Lineage[] = [];
  for (const stretch of [{ limit: NEWEST_ITEMS }, ...stretches]) {
    for await (const item of store.readItems(stored, { ...stretch, skipRemoved: true }))
      if (item.source !== "pdf") lineages.push({ item, versions: await store.itemVersions(item.id) });
  }
  const wrong = await findOverwrites(lineages, stored, spider, store);
  return lineages.map((lineage) => pastItem(lineage, wrong, spider));
}

export const shareWith = (items: readonly { marks: Set<Mark> }[], mark: Mark) =>
  items.filter(({ marks }) => marks.has(mark)).length / items.length;

/** The items from the last one that had the mark, back. What came later may be the work of a broken spider. */
export function whileItWorked(history: readonly PastItem[], mark: Mark): PastItem[] {
  const last = history.findIndex(({ marks }) => marks.has(mark));
  return last < 0 ? [] : history.slice(last);
}

/** The marks that most items of one kind had, at least for a while. */
export function usualMarks(history: readonly PastItem[]): Mark[] {
  const all = new Set(history.flatMap(({ marks }) => [...marks]));
  const stretches = (items: PastItem[]) =>
    items.flatMap((_, start) =>
      start % RATE_STRETCH === 0 && (start === 0 || start + RATE_STRETCH <= items.length)
        ? [items.slice(start, start + RATE_STRETCH)]
        : [],
    );
  return [...all].filter((mark) => {
    const items = whileItWorked(history, mark);
    const value = fieldsOf((items[0] as PastItem).values)[mark.replace(/^field:/, "")];
    const least = /^\D{0,4}[\d.,]+\D{0,4}$/.test(String(value)) ? USUAL_SHARE_OF_NUMBERS : USUAL_SHARE;
    return (
      shareWith(history, mark) >= least ||
      (items.length >= 3 && stretches(items).some((stretch) => shareWith(stretch, mark) >= least))
    );
  });
}

/** The items that can serve as a standard. */
export function byKind(history: readonly PastItem[]): Map<string, PastItem[]> {
  const kinds = new Map<string, PastItem[]>();
  for (const item of history)
    if (!item.isSuspect && !kinds.get(kindOf(item.values))?.push(item)) kinds.set(kindOf(item.values), [item]);
  return kinds;
}

/** The newest items of one kind that have the usual marks, and a few for each mark that those lack. */
export function witnesses(history: readonly PastItem[], count: number, marks = usualMarks(history)): PastItem[] {
  const fullness = (item: PastItem) => marks.filter((mark) => item.marks.has(mark)).length;
  const chosen = new Set([...history].sort((a, b) => fullness(b) - fullness(a)).slice(0, count));
  for (const mark of marks) {
    const lacking = Math.ceil(count / 2) - [...chosen].filter((item) => item.marks.has(mark)).length;
    for (const item of history
      .filter((past) => past.marks.has(mark) && !chosen.has(past))
      .slice(0, Math.max(0, lacking)))
      chosen.add(item);
  }
  return [...chosen];
}
