// Tells whether a crawl has kept pages of the new design, whose items a repair can mend without a request.
import type { ItemValues } from "../../core/item.ts";
import { replay } from "../../crawl/pages/replay.ts";
import { pageKey } from "../../spider/identity.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import type { PastItem } from "../health/history.ts";
import { marksOf } from "../health/marks.ts";
import type { SpiderRecords } from "../health/records.ts";
import { routeOfItem } from "../health/sample.ts";

const TRIED_PAGES = 5;

/** On a page of the old design, the mended spider loses a mark or changes nothing. */
function isImproved(before: ItemValues | undefined, after: ItemValues | undefined, mended: Spider): boolean {
  if (!before || !after) return after !== undefined;
  const marksBefore = marksOf(before, mended);
  const marksAfter = marksOf(after, mended);
  if ([...marksBefore].some((mark) => !marksAfter.has(mark))) return false;
  return marksAfter.size > marksBefore.size || hashValues(after) !== hashValues(before);
}

/** `history` has the newest first. */
export async function mendsKeptPages(
  history: readonly PastItem[],
  { spider, mended, records }: { spider: Spider; mended: Spider; records: SpiderRecords },
): Promise<boolean> {
  const overwritten = history.filter(({ isLatest }) => !isLatest);
  for (const past of new Set([...history.slice(0, TRIED_PAGES), ...overwritten.slice(0, TRIED_PAGES)])) {
    const callback = routeOfItem(past, spider)?.callback;
    const record = callback ? await records.findUrl(pageKey(past.values.url, spider.settings)) : undefined;
    const snapshot = record?.snapshotId ? await records.keptSnapshot(record.snapshotId) : undefined;
    if (!callback || !snapshot) continue;
    const readBy = (one: Spider) => replay(snapshot, callback, one, new Router(one)).item;
    if (isImproved(readBy(spider), readBy(mended), mended)) return true;
  }
  return false;
}
