// Works out what the rows of each kept page do to the stored ones. A row may be on several pages, and is counted once.
import type { ItemValues } from "../../core/item.ts";
import type { Reason } from "../../core/outcomes.ts";
import { countOf } from "../../selectors/counting.ts";
import type { KeptRow, KeptRows, PageOfRows, RewrittenRows, RowOnPage } from "../../store/kept-rows.ts";
import { chosenRow, type HashedRow, rowsByKey } from "../../store/rows/row-values.ts";
import { comparedRow, pairByValues } from "../rows/pairing.ts";
import type { RowReading } from "./read-again.ts";

/** What becomes of one row. */
export type RowFate =
  | { fate: "gained"; after: ItemValues }
  | { fate: "changed" | "unchanged"; before: ItemValues; after: ItemValues; isRekeyed: boolean; hasOwnUrl: boolean }
  | { fate: "lost" | "needs_fetch"; before: ItemValues; url: string; reason: Reason };

export interface PageOfFates {
  fates: RowFate[];
  /** Why some of the page's rows give no item. */
  fault: Reason | undefined;
  /** Absent if the stored rows are right as they are. */
  toSave: RewrittenRows | undefined;
}

type SameKey = HashedRow[];

const isLive = ({ item }: KeptRow) => item.removed_at === null;

function duplicateKey(callback: string, keys: number): Reason | undefined {
  if (keys === 0) return undefined;
  const subject = keys === 1 ? "1 key belongs" : `${keys} keys belong`;
  const fix = `add a field to callbacks.${callback}.rows.key`;
  return { code: "duplicate_key", message: `${subject} to rows with different values, of which one is stored; ${fix}` };
}

const NOT_FOUND: Reason = { code: "no_match", message: "the page no longer gives one of its stored rows" };

export class RowLedger {
  readonly #rows: KeptRows;
  /** The ids of the stored rows that have been counted. */
  readonly #found = new Set<number>();
  /** The keys that have been given out, each with the hash of its values. A dry run cannot ask the database for them. */
  readonly #newKeys = new Map<string, string>();
  /** By their ids. Another page may yet give them. */
  readonly #missing = new Map<number, RowFate>();

  constructor(rows: KeptRows) {
    this.#rows = rows;
  }

  /** The stored rows that no page has given. They stay as they are. */
  get missing(): RowFate[] {
    return [...this.#missing].filter(([id]) => !this.#found.has(id)).map(([, fate]) => fate);
  }

  async noteNoRows({ urlId, url }: PageOfRows, fate: "lost" | "needs_fetch", reason: Reason): Promise<void> {
    const rows = await this.#rows.onPage({ urlId, areRemoved: false });
    for (const { item, isShown } of rows) if (isShown) this.#missing.set(item.id, { fate, before: item, url, reason });
  }

  /** `page` is absent if no stored row is from this one. */
  async enter(urlId: number, page: PageOfRows | undefined, reading: RowReading): Promise<PageOfFates> {
    const { url, snapshotId, callback } = reading;
    const shown = page ? (await this.#rows.onPage({ urlId, areRemoved: false })).filter(({ isShown }) => isShown) : [];
    const byKey = rowsByKey(reading.rowItems);
    const stored = new Map((await this.#rows.withKeys([...byKey.keys()])).map((row) => [row.key, row]));
    const isSameFetch = snapshotId === page?.snapshotId;
    // A later crawl may have seen a row on another page, and this one must not bring back its older values.
    const own = shown.filter(({ runId }) => !isSameFetch || (runId ?? 0) <= (page?.readRunId ?? 0));
    const ownIds = new Set(own.map(({ item }) => item.id));
    const rekeyed = this.#findRekeyed(shown, byKey, stored, { url, isSameFetch });

    const matched = Array.from(byKey, ([key, sameKey]) => {
      const before = stored.get(key) ?? rekeyed.get(key);
      return { sameKey, before, row: chosenRow(sameKey, before?.hash) };
    });
    const duplicates = countOf(matched, ({ sameKey, row }) =>
      sameKey.some(({ hash }) => hash !== row.hash || hash !== (this.#newKeys.get(row.key) ?? hash)),
    );
    // A removed row stays as it is, and so does one whose values are from another page.
    const taken = matched.filter(
      ({ before, row }) => !before || ownIds.has(before.item.id) || (isLive(before) && row.hash === before.hash),
    );
    const fates = taken.flatMap(({ row, before }) => this.#count(row, before));
    const rowItems = taken.flatMap(({ sameKey }) => sameKey);
    const fault = reading.reason ?? duplicateKey(callback, duplicates);
    for (const { item } of own.filter(({ item }) => !this.#found.has(item.id)))
      this.#missing.set(item.id, { fate: "lost", before: item, url, reason: fault ?? NOT_FOUND });
    const newKeys = [...rekeyed]
      .filter(([key]) => this.#newKeys.has(key))
      .map(([key, { item }]) => ({ itemId: item.id, key }));
    const hasNews = !isSameFetch || newKeys.length > 0 || fates.some(({ fate }) => fate !== "unchanged");
    return {
      fates,
      fault,
      toSave: hasNews ? { urlId, snapshotId, callback, rowItems, newKeys, reason: fault } : undefined,
    };
  }

  /** The page's stored rows that it now gives under other keys, by those keys. */
  #findRekeyed(
    shown: RowOnPage[],
    byKey: Map<string, SameKey>,
    stored: Map<string, KeptRow>,
    { url, isSameFetch }: { url: string; isSameFetch: boolean },
  ): Map<string, KeptRow> {
    const unmatched = shown.filter(({ key, item }) => !byKey.has(key) && !this.#found.has(item.id));
    // On a later fetch on which the keys still hold, a row that only resembles a stored one is another row.
    if (unmatched.length === 0 || (!isSameFetch && unmatched.length < shown.length)) return new Map();
    const unknown = [...byKey].filter(([key]) => !stored.has(key) && !this.#newKeys.has(key));
    const pairs = pairByValues(
      unmatched.map((row) => ({ ...comparedRow(row, url), row })),
      unknown.map(([, sameKey]) => comparedRow(chosenRow(sameKey, undefined), url)),
    );
    return new Map(pairs.map((pair) => [pair.fresh.key, pair.stored.row]));
  }

  /** Nothing for a row that an earlier page has given. */
  #count(row: HashedRow, before: KeptRow | undefined): RowFate[] {
    const { key, hash, item: after } = row;
    if (this.#newKeys.has(key) || (before && this.#found.has(before.item.id))) return [];
    if (before?.key !== key) this.#newKeys.set(key, hash);
    if (!before) return [{ fate: "gained", after }];
    this.#found.add(before.item.id);
    const fate = hash === before.hash ? "unchanged" : "changed";
    return [{ fate, before: before.item, after, isRekeyed: before.key !== key, hasOwnUrl: row.hasOwnUrl === true }];
  }
}
