// The rows that a spider has stored, by the pages that show them.
import type { Item, RowItem } from "../core/item.ts";
import type { Reason, ReasonCode } from "../core/outcomes.ts";
import type { Route } from "../spider/routing.ts";

/** A page that shows stored rows, or was the last to show some. */
export interface PageOfRows {
  urlId: number;
  url: string;
  callback: string;
  foundOn: string | null;
  /** The page as it was when its rows were last read, and the run that read them. */
  snapshotId: number | null;
  readRunId: number | null;
  /** How it was last fetched, and what went wrong then. */
  route: Route | null;
  reason: ReasonCode | null;
  message: string | null;
  /** The rows that it gave when it was last read, and that are not removed. */
  liveRows: number;
  removedRows: number;
}

export interface KeptRow {
  key: string;
  hash: string;
  /** The last run that saw it on any page. */
  runId: number | null;
  item: Omit<Item, "duplicate_of">;
}

export interface RowOnPage extends KeptRow {
  /** The page gave it when it was last read, rather than before, or only another row with its key. */
  isShown: boolean;
}

export interface KeptRowQuery {
  urlId: number;
  /** Only the removed rows, the latest removal first, or only the others. Absent: both. */
  areRemoved?: boolean;
  limit?: number;
}

/** What `reextract` has made of a kept page. */
export interface RewrittenRows {
  urlId: number;
  snapshotId: number;
  callback: string;
  rowItems: readonly RowItem[];
  /** Stored rows that have another key now. No item may have one of these keys yet. */
  newKeys: readonly { itemId: number; key: string }[];
  /** Why other rows of the page give no item. */
  reason: Reason | undefined;
}

export interface KeptRows {
  /** Those nearest to a start page come first. `urlIds`: only those of these URLs. */
  pages(urlIds?: readonly number[]): Promise<PageOfRows[]>;
  /** Removed or not. */
  count(): Promise<number>;
  onPage(query: KeptRowQuery): Promise<RowOnPage[]>;
  /** Removed or not, and whichever page they were on. */
  withKeys(keys: readonly string[]): Promise<KeptRow[]>;
  /** Call it only while the spider's rewriter is open, which keeps crawls out. No row is removed or comes back. */
  save(page: RewrittenRows): Promise<void>;
}
