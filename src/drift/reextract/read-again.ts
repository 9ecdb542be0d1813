// Applies today's spider to kept pages, and says what would become of each page's item.
import { isDeepStrictEqual } from "node:util";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { callbackOf, type ItemValues } from "../../core/item.ts";
import { leftOutOf } from "../../core/left-out.ts";
import type { Reason } from "../../core/outcomes.ts";
import { callbackFor, replayWithHooks } from "../../crawl/pages/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import type { KeptForRewrite, Rewritten } from "../../store/store.ts";

type ItemToSave = Omit<Rewritten, "page">;

/** What came of one kept page. `ReextractionTally` explains the fates. */
export type Rereading =
  | { fate: "gained"; toSave: ItemToSave }
  | { fate: "changed"; toSave: ItemToSave; before: ItemValues }
  | { fate: "unchanged" | "needs_fetch"; toSave?: ItemToSave }
  | { fate: "rejected"; toSave?: undefined; reason: Reason }
  | { fate: "lost"; toSave?: undefined; before: ItemValues; reason: Reason };

const NO_ITEM: Reason = { code: "no_content", message: "it gives no item" };

/** The callback that read the page before, which serves again if no rule names one today. */
function earlierCallback({ item, rule }: KeptForRewrite, spider: Spider): string | undefined {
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
  page: KeptForRewrite,
  spider: Spider,
  router: Router,
  signal?: AbortSignal,
): Promise<Rereading> {
  let lastReason = NO_ITEM;
  for (const snapshot of page.snapshots) {
    const callback = callbackFor(snapshot.url, page.rule, earlierCallback(page, spider), spider, router);
    if (typeof callback !== "string") return withoutItem(page, callback);
    const { item, attempts, wasCutShort, reason } = await replayWithHooks(snapshot, callback, spider, router, signal);
    if (wasCutShort && page.item) return { fate: "needs_fetch" };
    if (item) return withItem(page, { snapshotId: snapshot.id, item, attempts });
    lastReason = reason ?? lastReason;
    // An older fetch must not bring back what a plugin has refused.
    if (lastReason.code === "dropped" || lastReason.code === "plugin_error") break;
  }
  return withoutItem(page, lastReason);
}

/** Gives one result for each page, in their order. */
export async function readPagesAgain(
  { spider, pages }: { spider: Spider; pages: KeptForRewrite[] },
  _services: undefined,
  signal?: AbortSignal,
): Promise<Rereading[]> {
  const router = new Router(spider);
  const results: Rereading[] = [];
  for (const page of pages) {
    signal?.throwIfAborted();
    results.push(await readAgain(page, spider, router, signal));
  }
  return results;
}
