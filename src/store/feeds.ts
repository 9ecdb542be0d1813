// The Atom feeds that the server offers. The sites' own feeds, which crawls read, are not here.

export interface NewFeed {
  project: string;
  /** Null for a search of the whole project. */
  spiderId: number | null;
  search: string | null;
  title: string;
  /** How many entries one document has. */
  entries: number;
  token: string;
}

export interface StoredFeed extends NewFeed {
  id: number;
  /** The spider's name. */
  spider: string | null;
  createdAt: string;
}

/** When an item was last new, changed or removed. */
export interface LatestChange {
  seq: number;
  itemId: number;
  at: string;
}

export interface StoredFeeds {
  /** Gives its id. */
  create(feed: NewFeed): Promise<number>;
  find(id: number): Promise<StoredFeed | undefined>;
  /** Oldest first. */
  list(query: { project: string; spiderId: number | undefined; afterId: number; limit: number }): Promise<StoredFeed[]>;
  setToken(id: number, token: string): Promise<void>;
  delete(id: number): Promise<void>;
  /** Each item of the spider whose latest change is before that `seq`, newest first. */
  latestOfSpider(spiderId: number, beforeSeq: number): AsyncGenerator<LatestChange>;
  /** The same for these items. */
  latestOfItems(itemIds: readonly number[], beforeSeq: number): AsyncGenerator<LatestChange>;
}
