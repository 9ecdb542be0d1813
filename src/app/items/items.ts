import { z } from "zod";
import type { Item } from "../../core/item.ts";
import { LOWEST_THRESHOLD } from "../../store/sketch.ts";
import type { ItemQuery, Store, StoredSpider } from "../../store/store.ts";
import { checked } from "../runtime/check.ts";
import { type InProject, workspaceOf } from "../runtime/workspace.ts";
import { defaultCharsetOf } from "../spiders/default-charset.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";

export interface ItemOptions extends InProject {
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

const count = z.int().min(0).optional();
const text = z.string().optional();
const querySchema = z.object({
  id: count,
  run: count,
  offset: count,
  limit: count,
  url: text,
  title: text,
  text,
  search: text,
  dedupe: z.boolean().optional(),
  dedupeThreshold: z.number().min(LOWEST_THRESHOLD).max(1).optional(),
  skipRemoved: z.boolean().optional(),
  includeHtml: z.boolean().optional(),
});

export function itemQuery(options: ItemOptions) {
  const { run, ...query } = checked(querySchema, options);
  return { ...query, runId: run };
}

/** The stored `duplicate_of` holds for one threshold. For any other, the copies are found now. */
export async function withCopiesFound(
  { dedupeThreshold: threshold, ...query }: ReturnType<typeof itemQuery>,
  spider: StoredSpider,
  store: Store,
  signal?: AbortSignal,
): Promise<ItemQuery> {
  if (threshold === undefined) return query;
  const without = await store.nearCopies(spider, { threshold, skipRemoved: query.skipRemoved, signal });
  return { ...query, dedupe: false, without };
}

/** A spider's items, newest first, in constant memory. It is safe while a crawl writes. */
export async function* readItems(spider: string, options: ItemOptions): AsyncGenerator<Item> {
  const query = itemQuery(options);
  const workspace = await workspaceOf(options);
  const stored = await findStoredSpider(spider, workspace);
  const defaultCharset = query.includeHtml ? await defaultCharsetOf(stored, options) : undefined;
  const wanted = await withCopiesFound(query, stored, workspace.store);
  yield* workspace.store.readItems(stored, { ...wanted, defaultCharset });
}
