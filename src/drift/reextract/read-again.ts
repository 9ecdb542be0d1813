// Applies today's spider to kept pages, and says what would become of each page's item.
import { isDeepStrictEqual } from "node:util";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, type ItemValues, type RowItem } from "../../core/item.ts";
import { leftOutOf } from "../../core/left-out.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import { callbackFor, replayWithHooks } from "../../crawl/pages/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import type { KeptForRewrite, Rewritten } from "../../store/store.ts";

type ItemToSave = Omit<Rewritten, "page">;

/** A kept page, with the callback that its stored rows are from if it has any. */
export type PageToRead = KeptForRewrite & { rowCallback?: string | undefined };

/** The rows that a kept page gives. */
export interface RowReading {
  fate: "rows";
  url: string;
  snapshotId: number;
  callback: string;
  rowItems: RowItem[];
  /** Why other rows give no item. */
  reason: Reason | undefined;
}

/** What came of one kept page without rows. `ReextractionTally` explains the fates. */
export type Rereading =
  | { fate: "gained"; toSave: ItemToSave }
  | { fate: "changed"; toSave: ItemToSave; before: ItemValues }
  | { fate: "unchanged" | "needs_fetch"; toSave?: ItemToSave }
  | { fate: "rejected"; toSave?: undefined; reason: Reason }
  | { fate: "lost"; toSave?: undefined; before: ItemValues; reason: Reason };

const NO_ITEM: Reason = { code: "no_content", message: "it gives no item" };
/** An older fetch must not bring back what a plugin has refused, or the rows of a listing that is now empty. */
const FINAL_REASONS: ReasonCode[] = ["dropped", "plugin_error", "no_rows"];

/** The callback that read the page before, which serves again if no rule names one today. */
function earlierCallback({ item, rule, rowCallback }: PageToRead, spider: Spider): string | undefined {
  if (rowCallback !== undefined) return rowCallback;
  if (item) return callbackOf(item) ?? ARTICLE_CALLBACK;
  return rule === null || spider.settings.USE_SITEMAP ? spider.defaultCallback : undefined;
}

function withoutItem({ item }: KeptForRewrite, reason: Reason): Rereading {
  return item ? { fate: "lost", before: item, reason } : { fate: "rejected", reason };
}

function withItem({ item: before }: KeptForRewrite, toSave: ItemToSave): Rereading {
  if (!before) return { fate: "gained", toSave };
  const after = toSave.item;
  if (before.source !== after.source || hashValues(before) !== hashValues(after))
    return { fate: "changed", toSave, before };
  // What is left out of the page is no change to the item, but is kept up to date.
  return isDeepStrictEqual(leftOutOf(before), leftOutOf(after)) ? { fate: "unchanged" } : { fate: "unchanged", toSave };
}

/** The latest fetch is tried first. If that met a wall, the one that the item came from may still serve. */
async function readAgain(
  page: PageToRead,
  spider: Spider,
  router: Router,
  signal?: AbortSignal,
): Promise<Rereading | RowReading> {
  let lastReason = NO_ITEM;
  for (const snapshot of page.snapshots) {
    const callback = callbackFor(snapshot.url, page.rule, earlierCallback(page, spider), spider, router);
    if (typeof callback !== "string") return withoutItem(page, callback);
    const replayed = await replayWithHooks(snapshot, callback, spider, router, signal);
    const { item, rowItems = [], attempts, wasCutShort, reason } = replayed;
    if (rowItems[0]) {
      const { url, id: snapshotId } = snapshot;
      return { fate: "rows", url, snapshotId, callback: callbackOf(rowItems[0].item) ?? callback, rowItems, reason };
    }
    if (wasCutShort && (page.item || page.rowCallback)) return { fate: "needs_fetch" };
    if (item) return withItem(page, { snapshotId: snapshot.id, item, attempts });
    lastReason = reason ?? lastReason;
    if (FINAL_REASONS.includes(lastReason.code)) break;
  }
  return withoutItem(page, lastReason);
}

/** Gives one result for each page, in their order. */
export async function readPagesAgain(
  { spider, pages }: { spider: Spider; pages: PageToRead[] },
  _services: undefined,
  signal?: AbortSignal,
): Promise<(Rereading | RowReading)[]> {
  const router = new Router(spider);
  const results: (Rereading | RowReading)[] = [];
  for (const page of pages) {
    signal?.throwIfAborted();
    results.push(await readAgain(page, spider, router, signal));
  }
  return results;
}
