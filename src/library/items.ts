import { readChanges as readStoredChanges, readItems as readStoredItems } from "../app/index.ts";
import type { Item, ItemChangeRecord } from "../core/item.ts";
import { DATA_OPTIONS, type DataOptions, streamHere } from "./here.ts";
import { knownOptions } from "./ignored-options.ts";

export interface ItemOptions extends DataOptions {
  id?: number | undefined;
  /** Substrings, in any letter case. `text` is looked for in the title and the content. */
  url?: string | undefined;
  title?: string | undefined;
  text?: string | undefined;
  /** Words to look up in the full-text index. The items then come best first, each with a `snippet`. */
  search?: string | undefined;
  /** Leave out the items whose text is nearly an earlier one's. */
  dedupe?: boolean | undefined;
  /** The same, where "nearly" is this share of their three-word runs: 0.3 to 1, instead of 0.8. */
  dedupeThreshold?: number | undefined;
  /** Leave out the items whose page is gone. */
  skipRemoved?: boolean | undefined;
  /** Only the items that this run, from a crawl's summary, was the last to fetch. */
  run?: number | undefined;
  offset?: number | undefined;
  limit?: number | undefined;
  /** Add the page's HTML to each item, as `html`. */
  includeHtml?: boolean | undefined;
}

export interface ChangeOptions extends DataOptions {
  /** Default: every spider of the project. */
  spider?: string | undefined;
  /** The `seq` of the last change that you have handled. Default: 0, from the beginning. */
  after?: number | undefined;
  /** Wait for more changes, until `signal` is aborted or the loop is left. */
  follow?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** A spider's items, newest first, in constant memory. It is safe while a crawl writes. */
export function readItems(spider: string, options: ItemOptions = {}): AsyncGenerator<Item> {
  const { dataDir, databaseUrl, ...filter } = knownOptions("readItems", options, {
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
  return streamHere({ dataDir, databaseUrl }, (runtime) => readStoredItems(runtime, { ...filter, spider }));
}

/** Each item that is new, changed or removed since `after`, once, in commit order. It is safe while crawls write. */
export function readChanges(options: ChangeOptions = {}): AsyncGenerator<ItemChangeRecord> {
  const { dataDir, databaseUrl, project, spider, after, follow, signal } = knownOptions("readChanges", options, {
    ...DATA_OPTIONS,
    spider: true,
    after: true,
    follow: true,
    signal: true,
  });
  // A program in plain JavaScript may pass null for either of these.
  const input = { project, spider, after: after ?? undefined, follow: Boolean(follow) };
  return streamHere({ dataDir, databaseUrl }, (runtime) => readStoredChanges(runtime, input, { signal }));
}
