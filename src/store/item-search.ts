// A search whose results are read a page at a time: first the ids of all of them, and then some of the items.
import type { Item } from "../core/item.ts";

export interface RankQuery {
  spiderIds: readonly number[];
  /** Only the items with this id or a lower one. */
  lastId?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface ItemSearch {
  /** The ids of the newest `MAX_RANKED` matches, best first. */
  rank(query: RankQuery): Promise<number[]>;
  snippetOf(item: Item): Promise<string>;
}
