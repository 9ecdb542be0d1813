// The plugins' `onItem`, the last step of an item before the store.
import type { ItemValues, RowItem } from "../../core/item.ts";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import { callHook, isPluginFailure } from "../../core/plugin-calls.ts";
import { itemOf, rowOf } from "../../extract/item-row.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult } from "../../store/frontier.ts";

/** What the hooks made of an item: another item, or the reason that there is none. */
export type HookedItem = { item: ItemValues } | { item: undefined; outcome: Outcome; reason: Reason };

export const hasItemHooks = ({ plugins }: Spider) => plugins.some(({ onItem }) => onItem);

/** Each hook gets what the one before it gave. @throws only the signal's reason */
export async function runItemHooks(first: ItemValues, spider: Spider, signal?: AbortSignal): Promise<HookedItem> {
  let item = first;
  try {
    for (const plugin of spider.plugins.filter(({ onItem }) => onItem)) {
      const kept = await callHook({ plugin, label: "onItem" }, signal, async (hookSignal) => {
        const row = rowOf(item);
        const answer = await plugin.onItem?.(row, { spider: spider.name, signal: hookSignal });
        if (answer === null) return undefined;
        return itemOf(answer === undefined ? row : answer, item);
      });
      if (!kept) {
        const reason: Reason = { code: "dropped", message: `plugin "${plugin.name}": onItem dropped the item` };
        return { item: undefined, outcome: "rejected", reason };
      }
      item = kept;
    }
    return { item };
  } catch (error) {
    if (!isPluginFailure(error)) throw error;
    return { item: undefined, outcome: "failed", reason: error.reason };
  }
}

/** A hook that hangs would otherwise hold a page for its time limit times its rows. */
const MAX_FAILED_ROWS = 5;

type HookedRows = Pick<RequestResult, "outcome" | "reason" | "rowItems" | "droppedKeys" | "isPartial">;

/** What the hooks make of a page's rows. A row keeps the key that the page gave it. @throws only the signal's reason */
export async function runRowHooks(page: HookedRows, spider: Spider, signal?: AbortSignal): Promise<HookedRows> {
  const rowItems: RowItem[] = [];
  const dropped: { key: string; reason: Reason }[] = [];
  const failures: Reason[] = [];
  for (const row of page.rowItems ?? []) {
    const hooked = await runItemHooks(row.item, spider, signal);
    if (hooked.item) rowItems.push({ ...row, item: hooked.item });
    else if (hooked.outcome === "rejected") dropped.push({ key: row.key, reason: hooked.reason });
    else if (failures.push(hooked.reason) >= MAX_FAILED_ROWS) break;
  }
  const [failure] = failures;
  const rows = { rowItems, droppedKeys: dropped.map(({ key }) => key), isPartial: page.isPartial };
  if (failure) {
    const lost = (page.rowItems?.length ?? 0) - rowItems.length - dropped.length;
    const reason = { ...failure, message: `${failure.message}; ${lost} of the page's rows are not stored` };
    return { ...rows, outcome: rowItems.length > 0 ? "stored" : "failed", reason, isPartial: true };
  }
  const isAllDropped = rowItems.length === 0 && dropped.length > 0;
  if (isAllDropped) return { ...rows, outcome: "followed", reason: page.reason ?? dropped[0]?.reason };
  return { ...rows, outcome: page.outcome, reason: page.reason };
}

/** A page that loses its item keeps its links, and its copy for `reextract`. @throws only the signal's reason */
export async function afterItemHooks(
  result: RequestResult,
  spider: Spider,
  signal?: AbortSignal,
): Promise<RequestResult> {
  if (!hasItemHooks(spider)) return result;
  if (result.rowItems) {
    const rows = await runRowHooks(result, spider, signal);
    return { ...result, ...rows, tryNextRun: rows.outcome === "failed" };
  }
  if (!result.item) return result;
  const hooked = await runItemHooks(result.item, spider, signal);
  // The digest is of the values before the hooks, so the store must work out its own.
  if (hooked.item) return { ...result, item: hooked.item, digest: undefined };
  const { digest, leftOut, canonicalKey, parts, snapshot, ...ofPage } = result;
  return {
    ...ofPage,
    ...hooked,
    snapshot: spider.settings.KEEP_HTML && snapshot ? { ...snapshot, pinned: false } : undefined,
    isReusable: false,
    tryNextRun: hooked.outcome === "failed",
  };
}
