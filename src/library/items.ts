import { type ChangeOptions as InnerChanges, readChanges as readStoredChanges } from "../app/items/changes.ts";
import { type ItemOptions as InnerItems, readItems as readStoredItems } from "../app/items/items.ts";
import type { Item, ItemChangeRecord } from "../core/item.ts";
import { DATA_OPTIONS, type DataOptions, streamHere } from "./here.ts";
import { knownOptions } from "./ignored-options.ts";

export interface ItemOptions extends DataOptions, Omit<InnerItems, "runtime"> {}
export interface ChangeOptions extends DataOptions, Omit<InnerChanges, "runtime"> {}

/** A spider's items, newest first, in constant memory. It is safe while a crawl writes. */
export function readItems(spider: string, options: ItemOptions = {}): AsyncGenerator<Item> {
  const known = knownOptions("readItems", options, {
    ...DATA_OPTIONS,
    id: true,
    url: true,
    title: true,
    text: true,
    search: true,
    dedupe: true,
    dedupeThreshold: true,
    skipRemoved: true,
    run: true,
    offset: true,
    limit: true,
    includeHtml: true,
  });
  return streamHere(known, (runtime) => readStoredItems(spider, { ...known, runtime }));
}

/** Each item that is new, changed or removed since `after`, once, in commit order. It is safe while crawls write. */
export function readChanges(options: ChangeOptions = {}): AsyncGenerator<ItemChangeRecord> {
  const known = knownOptions("readChanges", options, {
    ...DATA_OPTIONS,
    spider: true,
    after: true,
    follow: true,
    signal: true,
  });
  return streamHere(known, (runtime) => readStoredChanges({ ...known, runtime }));
}
