// The plugins' `onItem`, the last step of an item before the store.
import type { ItemValues } from "../../core/item.ts";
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

/** A page that loses its item keeps its links, and its copy for `reextract`. @throws only the signal's reason */
export async function afterItemHooks(
  result: RequestResult,
  spider: Spider,
  signal?: AbortSignal,
): Promise<RequestResult> {
  if (!result.item || !hasItemHooks(spider)) return result;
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
