// Copies of pages that a browser is showing. They are in the database, so that any of several servers can answer for one.
import type { KeptSnapshot } from "./snapshot.ts";

/** A page with the time of its fetch, whether the spider keeps it or not. */
export type FetchedSnapshot = Omit<KeptSnapshot, "id">;

export interface HeldCopy {
  key: string;
  /** Null if the spider is not saved yet. */
  spiderId: number | null;
  expiresAt: string;
  /** What the copy was written from. */
  snapshot: FetchedSnapshot;
  /** The copy's HTML, gzipped. */
  document: Buffer;
}

export interface StoredCopies {
  /** Drops those that have expired, and then the oldest until all, with this one, take at most `maxBytes`. */
  hold(copy: HeldCopy, maxBytes: number): Promise<void>;
  /** These two give undefined for a copy that has expired. */
  snapshotOf(key: string): Promise<FetchedSnapshot | undefined>;
  documentOf(key: string): Promise<Buffer | undefined>;
  /** The page that an item's values came from. For a row it is the listing's page that showed it last. */
  pageOfItem(itemId: number): Promise<{ url: string; rule: number | null; snapshotId: number | null } | undefined>;
}
